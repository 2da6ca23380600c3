/* What the code asks of the compiler, beyond C99. GCC and Clang have it all. */
#ifndef CURVE448_COMPILER_H
#define CURVE448_COMPILER_H

#include <stdint.h>

/* Keeps a function's variables below its caller's frame: within reach of the wipe, and gone before
 * the next call. */
#define CURVE448_OWN_FRAME __attribute__((noinline))

/* Saves flash where inlining or specialising a function would save no time to speak of. */
#if __has_attribute(noclone)
#define CURVE448_ONE_COPY __attribute__((noinline, noclone))
#else
#define CURVE448_ONE_COPY __attribute__((noinline))
#endif

/* The same word, about which the compiler then knows nothing. If it knew that a secret has only two
 * values, it might branch on it. */
static inline uint32_t curve448_opaque(uint32_t word) {
    __asm__("" : "+r"(word));
    return word;
}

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
