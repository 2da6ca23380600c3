/* The host as a board, for reference implementations. It counts no cycles and measures no stack. */
#include "board.h"

#include <stdio.h>

void hal_setup(enum clock_mode clock) {
    (void)clock;
    setvbuf(stdout, NULL, _IOLBF, 0);
}

uint64_t hal_get_time(void) {
    return 0;
}

void board_put(char c) {
    putchar(c);
}

int board_random(uint8_t *out, size_t size) {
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
