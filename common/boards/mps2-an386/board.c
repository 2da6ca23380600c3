/* QEMU's mps2-an386: text on UART0, semihosting only to exit, and no true randomness.
 * It has no cycle counter to start. */
#include "../../processors/cortex-m4/processor.h"

#define UART_DATA REGISTER(0x40004000)
#define UART_STATE REGISTER(0x40004004)
#define UART_CONTROL REGISTER(0x40004008)
#define UART_DIVIDER REGISTER(0x40004010)

void board_setup(enum clock_mode clock) {
    (void)clock;
    UART_DIVIDER = 16;
    UART_CONTROL = 1;
}

void board_put(char c) {
    while (UART_STATE & 1) {
    }
    UART_DATA = (uint8_t)c;
}

int board_random(uint8_t *out, size_t size) {
    return surf_random(out, size);
}

void board_halt(void) {
    register uint32_t operation __asm__("r0") = 0x18, reason __asm__("r1") = 0x20026; /* exit */
    for (;;) {
        __asm__ volatile("bkpt 0xAB" ::"r"(operation), "r"(reason));
    }
}
