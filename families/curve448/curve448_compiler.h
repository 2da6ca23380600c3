/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* What the code asks of the compiler, beyond C99. GCC and Clang have it all. */
#ifndef CURVE448_COMPILER_H
#define CURVE448_COMPILER_H

#include <stdint.h>

#include "curve448_config.h"
#include "pkm4_secrets.h"

/* Saves flash where inlining or specialising a function would save no time to speak of. */
#if __has_attribute(noclone)
#define CURVE448_ONE_COPY __attribute__((noinline, noclone))
#else
#define CURVE448_ONE_COPY __attribute__((noinline))
#endif

/* The low word of a b + c + *carry, whose high word becomes the carry. GCC does not find UMAAL. */
static inline uint32_t curve448_multiply_add(uint32_t a, uint32_t b, uint32_t c, uint32_t *carry) {
#if defined(__thumb2__) && defined(__ARM_FEATURE_DSP)
    __asm__("umaal %0, %1, %2, %3" : "+r"(c), "+r"(*carry) : "r"(a), "r"(b));
    return c;
#else
    uint64_t sum = (uint64_t)a * b + c + *carry;
    *carry = (uint32_t)(sum >> 32);
    return (uint32_t)sum;
#endif
}

#endif
