/* What the STM32 boards share: their clock switches and their random number generator. */
#ifndef PKM4_STM32_H
#define PKM4_STM32_H

#include "processor.h"

enum { BAUD = 38400, MOST_POLLS = 1000000 };
enum { RNG_READY = 1, RNG_CLOCK_ERROR = 0x22, RNG_SEED_ERROR = 0x44 }; /* errors: present or past */

/* A peripheral is not ready in the cycles just after its clock is switched on (ES0182). */
static inline void enable_clock(volatile uint32_t *enable, unsigned bit) {
    *enable |= 1u << bit;
    (void)*enable;
    __asm__ volatile("dsb" ::: "memory");
}

/* Waits for a word; rng points to CR, SR and DR. A seed error spoils some words and needs the
 * generator switched off and on, and a clock error only its flag cleared (RM0090, 24.3.2). */
static __attribute__((noinline)) uint32_t rng_word(volatile uint32_t *rng) {
    for (unsigned polls = 0; polls < MOST_POLLS; polls++) {
        uint32_t status = rng[1];
        if (status & RNG_SEED_ERROR) {
            uint32_t control = rng[0];
            rng[1] = 0;
            for (unsigned words = 0; words < 12; words++) { /* all that its pipeline may hold */
                (void)rng[2];
            }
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
 * On the Discovery at 24 MHz a word is ready 20 cycles after the last was read. The moves (the core
 * may drop a NOP) pad the loop so that the first poll comes just then; only the speed depends on
 * their number. The 32 polls cover a word at 168 MHz. */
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
