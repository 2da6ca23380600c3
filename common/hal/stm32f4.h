/* What both HALs of the Discovery share, so that they run at the same speed. */
#ifndef PKM4_STM32F4_H
#define PKM4_STM32F4_H

#include "board.h"

enum { BAUD = 38400, RNG_READY = 1, RNG_ERRORS = 6, RNG_SEED_ERROR = 4, MOST_POLLS = 1000000 };

/* From the 8 MHz crystal, divided by M = 8. Q gives the RNG 48 MHz in both. */
struct clock_plan {
    uint32_t n, p, q, apb1, apb2, wait_states, hz, apb1_divider;
};

static inline struct clock_plan clock_plan(enum clock_mode clock) {
    enum { UNDIVIDED = 0, HALF = 4, QUARTER = 5 }; /* codes of the bus prescalers */
    return clock == CLOCK_FAST ? (struct clock_plan){336, 2, 7, QUARTER, HALF, 5, 168000000, 4}
                               : (struct clock_plan){192, 8, 4, HALF, UNDIVIDED, 0, 24000000, 2};
}

/* Waits out a slow word. A seed error needs the generator switched off and on (RM0090, 24.3.2). */
static __attribute__((noinline)) void rng_recover(volatile uint32_t *rng) {
    for (unsigned polls = 0; (rng[1] & (RNG_READY | RNG_ERRORS)) != RNG_READY; polls++) {
        if (polls == MOST_POLLS) {
            serial_fatal("the random number generator gives no data");
        }
        if (rng[1] & RNG_SEED_ERROR) {
            uint32_t control = rng[0];
            rng[1] = 0;
            (void)rng[2];
            rng[0] = 0;
            rng[0] = control;
        }
    }
}

/* rng points to CR, SR and DR. A word takes 20 cycles at 24 MHz: four polls cover that. */
static inline __attribute__((always_inline)) uint32_t rng_word(volatile uint32_t *rng) {
    if (rng[1] != RNG_READY && rng[1] != RNG_READY && rng[1] != RNG_READY && rng[1] != RNG_READY) {
        rng_recover(rng);
    }
    return rng[2];
}

static inline int rng_fill(volatile uint32_t *rng, uint8_t *out, size_t size) {
    for (; size >= 4; size -= 4, out += 4) {
        uint32_t word = rng_word(rng);
        __builtin_memcpy(out, &word, 4);
    }
    for (uint32_t word = size ? rng_word(rng) : 0; size; size--, word >>= 8) {
        *out++ = (uint8_t)word;
    }
    return 0;
}

#endif
