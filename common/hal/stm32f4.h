/* What both HALs of the Discovery share, so that they run at the same speed. */
#ifndef PKM4_STM32F4_H
#define PKM4_STM32F4_H

#include "board.h"

enum { BAUD = 38400, MOST_POLLS = 1000000 };
enum { RNG_READY = 1, RNG_CLOCK_ERROR = 0x22, RNG_SEED_ERROR = 0x44 }; /* errors: present or past */

/* From the 8 MHz crystal, divided by M = 8. Q gives the RNG 48 MHz in both. */
struct clock_plan {
    uint32_t n, p, q, apb1, apb2, wait_states, hz, apb1_divider;
};

static inline struct clock_plan clock_plan(enum clock_mode clock) {
    enum { UNDIVIDED = 0, HALF = 4, QUARTER = 5 }; /* codes of the bus prescalers */
    return clock == CLOCK_FAST ? (struct clock_plan){336, 2, 7, QUARTER, HALF, 5, 168000000, 4}
                               : (struct clock_plan){192, 8, 4, HALF, UNDIVIDED, 0, 24000000, 2};
}

/* Waits for a word; rng points to CR, SR and DR. A seed error spoils the word and needs the
 * generator switched off and on, and a clock error only its flag cleared (RM0090, 24.3.2). */
static __attribute__((noinline)) uint32_t rng_word(volatile uint32_t *rng) {
    for (unsigned polls = 0; polls < MOST_POLLS; polls++) {
        uint32_t status = rng[1];
        if (status & RNG_SEED_ERROR) {
            uint32_t control = rng[0];
            rng[1] = 0;
            (void)rng[2];
            rng[0] = 0;
            rng[0] = control;
        } else if (status & RNG_CLOCK_ERROR) {
            rng[1] = RNG_SEED_ERROR; /* only a zero clears a flag */
        } else if (status & RNG_READY) {
            return rng[2];
        }
    }
    serial_fatal("the random number generator gives no data");
}

/* Copies words until one is late or in error, and returns how far it came. Requires out < end, a
 * whole number of words apart.
 *
 * At 24 MHz a word is ready 20 cycles after the last was read. The moves (the core may drop a NOP)
 * pad the loop so that the first poll comes just then; only the speed depends on their number. The
 * 32 polls cover a word at 168 MHz. */
static inline uint8_t *rng_copy(volatile uint32_t *rng, uint8_t *out, const uint8_t *end) {
    uint32_t word, polls;
    __asm__ volatile("    b.n 3f\n"
                     "1:  subs.n %[polls], #1\n"
                     "    bne.n 4f\n"
                     "    b.n 5f\n"
                     "    .balign 4\n"
                     "2:  .rept 13\n"
                     "    mov %[word], %[word]\n"
                     "    .endr\n"
                     "3:  movs.n %[polls], #32\n"
                     "4:  ldr.n %[word], [%[rng], #4]\n"
                     "    cmp.n %[word], %[ready]\n"
                     "    bne.n 1b\n"
                     "    ldr.n %[word], [%[rng], #8]\n"
                     "    str.w %[word], [%[out]], #4\n"
                     "    cmp.n %[out], %[end]\n"
                     "    bne.n 2b\n"
                     "5:"
                     : [word] "=&l"(word), [polls] "=&l"(polls), [out] "+&r"(out)
                     : [rng] "l"(rng), [end] "r"(end), [ready] "I"(RNG_READY)
                     : "cc", "memory");
    return out;
}

static inline int rng_fill(volatile uint32_t *rng, uint8_t *out, size_t size) {
    const uint8_t *end = out + (size & ~3u);
    while (out != end && (out = rng_copy(rng, out, end)) != end) {
        uint32_t word = rng_word(rng);
        __builtin_memcpy(out, &word, 4);
        out += 4;
    }
    size %= 4;
    for (uint32_t word = size ? rng_word(rng) : 0; size; size--, word >>= 8) {
        *out++ = (uint8_t)word;
    }
    return 0;
}

#endif
