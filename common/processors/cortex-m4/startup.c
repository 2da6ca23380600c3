/* The vector table, and everything from reset to main. */
#include "processor.h"

#include <string.h>

#define CPACR REGISTER(0xE000ED88)
#define CFSR REGISTER(0xE000ED28)
#define BFAR REGISTER(0xE000ED38)

extern char __stack_top[], __data_image[], __data_start[], __data_end[], __bss_start[], __bss_end[];
int main(void);
void cycles_interrupt(void);

__attribute__((noreturn, used)) void reset_handler(void) {
#ifdef __ARM_FP
    CPACR |= 0xF << 20; /* first, since even integer code may keep values in the FPU */
    __asm__ volatile("dsb\n isb" ::: "memory");
#endif
    memcpy(__data_start, __data_image, (size_t)(__data_end - __data_start));
    memset(__bss_start, 0, (size_t)(__bss_end - __bss_start));
    memory_guard_data();
    memory_refresh();
    main();
    board_halt();
}

void hal_setup(enum clock_mode clock) {
    board_setup(clock);
}

__attribute__((weak)) void board_halt(void) {
    for (;;) { /* not WFI, which can keep a debug probe from connecting */
    }
}

void interrupts_off(void) {
    __asm__ volatile("cpsid i" ::: "memory");
}

static void put_word(const char *label, uint32_t word) {
    serial_put(label);
    for (int shift = 28; shift >= 0; shift -= 4) {
        board_put("0123456789abcdef"[word >> shift & 15]);
    }
}

static const char *fault_name(uint32_t status) {
    return status >> 24 & 1   ? "unaligned access"
           : status >> 16 & 1 ? "undefined instruction"
           : status >> 17 & 1 ? "jump to an even address, which is not Thumb code"
           : status >> 19 & 1 ? "the FPU (or another coprocessor) is not enabled"
           : status >> 9 & 3  ? "bus error on a data access"
           : status & 0x101   ? "bus error on an instruction fetch"
                              : "unexpected exception";
}

/* Trusts no variable, since a stack that overflowed has run through them all. */
__attribute__((used)) void report_fault(const uint32_t *frame) {
    extern char __stack_floor[];
    uint32_t status = CFSR;
    if ((const char *)frame < __stack_floor) {
        put_word("\nERROR stack overflow: the limit is 0x", (uint32_t)__stack_floor);
    } else {
        serial_put("\nERROR fault: ");
        serial_put(fault_name(status));
        if (status >> 15 & 1) {
            put_word(", address 0x", BFAR);
        }
        if (!(status >> 12 & 1)) { /* else the frame was not written */
            put_word("; pc 0x", frame[6]);
            put_word(" lr 0x", frame[5]);
        }
    }
    serial_put("\n#\n");
    board_halt();
}

/* Moves to a stack of its own, in case the stack is what went wrong. */
__attribute__((naked)) void fault_handler(void) {
    __asm__("mov r0, sp\n"
            "movw r1, #:lower16:__fault_stack_top\n"
            "movt r1, #:upper16:__fault_stack_top\n"
            "mov sp, r1\n"
            "b report_fault");
}

/* No interrupt but SysTick is ever enabled, so the table ends there. */
__attribute__((section(".vectors"), used)) void (*const hal_vector_table[16])(void) = {
    (void (*)(void))__stack_top, reset_handler, [2 ... 14] = fault_handler, cycles_interrupt};
