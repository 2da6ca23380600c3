/* The host as a board, for reference implementations. It counts no cycles and measures no stack. */
#include "../../hal/board.h"

#include <stdio.h>
#include <unistd.h>

static FILE *serial;

/* Under the drivers, what a folder prints by printf must not mix with the protocol. */
void hal_setup(enum clock_mode clock) {
    (void)clock;
    serial = getenv("PKM4_JOB") ? fdopen(dup(STDOUT_FILENO), "w") : stdout;
    if (serial != stdout &&
        !(serial && freopen("/dev/null", "w", stdout) && freopen("/dev/null", "w", stderr))) {
        abort();
    }
    setvbuf(serial, NULL, _IOLBF, 0);
}

/* A processor that counts cycles replaces this function, and may replace board_random. */
__attribute__((weak)) uint64_t hal_get_time(void) {
    return 0;
}

void board_put(char c) {
    putc(c, serial ? serial : stdout);
}

__attribute__((weak)) int board_random(uint8_t *out, size_t size) {
    return surf_random(out, size);
}

void board_halt(void) {
    exit(0);
}

uint8_t *memory_spare(size_t *size) {
    static uint8_t spare[8 << 20];
    *size = sizeof spare;
    return spare;
}

void interrupts_off(void) {}
