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

#endif
