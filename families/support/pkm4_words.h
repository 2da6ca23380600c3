/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Long numbers as rows of words, lowest first. No branch or address depends on a number, and a
 * result may be the same row as an operand. The loops that take no time to speak of stay rolled. */
#ifndef PKM4_WORDS_H
#define PKM4_WORDS_H

#include "pkm4_secrets.h"

/* The low word of a b + c + *carry, whose high word becomes the carry. GCC does not find UMAAL. */
PKM4_INLINE uint32_t pkm4_multiply_add(uint32_t a, uint32_t b, uint32_t c, uint32_t *carry) {
#if defined(__thumb2__) && defined(__ARM_FEATURE_DSP)
    __asm__("umaal %0, %1, %2, %3" : "+r"(c), "+r"(*carry) : "r"(a), "r"(b));
    return c;
#else
    uint64_t sum = pkm4_product(a, b) + c + *carry;
    *carry = (uint32_t)(sum >> 32);
    return (uint32_t)sum;
#endif
}

/* x += factor a. Returns the word that is carried out. */
static inline uint32_t pkm4_add_multiple(uint32_t *x, uint32_t factor, const uint32_t *a,
                                         unsigned words) {
    uint32_t carry = 0;
    for (unsigned k = 0; k < words; k++) {
        x[k] = pkm4_multiply_add(factor, a[k], x[k], &carry);
    }
    return carry;
}

/* c = a b, which has twice the words and overlaps neither. */
static inline void pkm4_multiply(uint32_t *c, const uint32_t *a, const uint32_t *b,
                                 unsigned words) {
    for (unsigned k = 0; k < words; k++) {
        c[k] = 0;
    }
    for (unsigned k = 0; k < words; k++) {
        c[words + k] = pkm4_add_multiple(c + k, a[k], b, words);
    }
}

/* c = a + word. Returns the carry. */
static inline uint32_t pkm4_add_word(uint32_t *c, const uint32_t *a, uint32_t word,
                                     unsigned words) {
    for (unsigned k = 0; k < words; k++) {
        uint64_t sum = (uint64_t)a[k] + word;
        c[k] = (uint32_t)sum;
        word = (uint32_t)(sum >> 32);
    }
    return word;
}

/* c = a - (b & mask). Returns the borrow. */
static inline uint32_t pkm4_subtract(uint32_t *c, const uint32_t *a, const uint32_t *b,
                                     uint32_t mask, unsigned words) {
    uint32_t borrow = 0;
    for (unsigned k = 0; k < words; k++) {
        uint64_t difference = (uint64_t)a[k] - (b[k] & mask) - borrow;
        c[k] = (uint32_t)difference;
        borrow = (uint32_t)(difference >> 32) & 1;
    }
    return pkm4_opaque(borrow);
}

/* c = a if the bit is 1, and stays as it is if that is 0. */
static inline void pkm4_move_if(uint32_t *c, const uint32_t *a, uint32_t bit, unsigned words) {
    uint32_t mask = pkm4_opaque(-bit);
    for (unsigned k = 0; k < words; k++) {
        c[k] ^= (c[k] ^ a[k]) & mask;
    }
}

/* c = a + over 2^(32 words), less the modulus if it reaches that. c must not be a. */
static inline void pkm4_reduce_once(uint32_t *c, const uint32_t *a, uint32_t over,
                                    const uint32_t *modulus, unsigned words) {
    pkm4_move_if(c, a, pkm4_subtract(c, a, modulus, UINT32_MAX, words) & ~over, words);
}

/* Montgomery's reduction: c = x / R modulo an odd modulus and below it, for R = 2^(32 rows). x has
 * rows + words words, is below R times the modulus, and is lost. inverse is -1 / modulus[0]. */
static inline void pkm4_divide(uint32_t *c, uint32_t *x, unsigned rows, const uint32_t *modulus,
                               uint32_t inverse, unsigned words) {
    uint32_t over = 0;
#pragma GCC unroll 1
    for (; rows--; x++) {
        uint32_t carry = pkm4_add_multiple(x, x[0] * inverse, modulus, words);
        x[words] = pkm4_multiply_add(carry, 1, x[words], &over);
    }
    pkm4_reduce_once(c, x, over, modulus, words);
}

static inline void pkm4_swap_if(uint32_t *a, uint32_t *b, uint32_t bit, unsigned words) {
    uint32_t mask = pkm4_opaque(-bit);
    for (unsigned k = 0; k < words; k++) {
        uint32_t change = (a[k] ^ b[k]) & mask;
        a[k] ^= change;
        b[k] ^= change;
    }
}

/* out = entry `index` of at most 32, by reading them all, two words at a time. */
static inline void pkm4_look_up(uint32_t *out, const uint32_t *table, uint32_t index,
                                unsigned entries, unsigned words) {
    uint32_t masks[32];
    for (uint32_t entry = 0; entry < entries; entry++) {
        masks[entry] = pkm4_opaque(-(((entry ^ index) - 1) >> 31));
    }
    for (unsigned k = 0; k < words; k += 2) {
        unsigned next = k + 1 < words ? k + 1 : k;
        uint32_t first = 0, second = 0;
        for (unsigned entry = 0; entry < entries; entry++) {
            first |= table[entry * words + k] & masks[entry];
            second |= table[entry * words + next] & masks[entry];
        }
        out[k] = first, out[next] = second;
    }
}

/* 1 if it is zero, and else 0. */
static inline uint32_t pkm4_is_zero(const uint32_t *a, unsigned words) {
    uint32_t any = 0;
#pragma GCC unroll 1
    for (unsigned k = 0; k < words; k++) {
        any |= a[k];
    }
    return pkm4_opaque((~any & (any - 1)) >> 31);
}

static inline uint32_t pkm4_bit(const uint32_t *a, unsigned position) {
    return a[position / 32] >> position % 32 & 1;
}

/* Where byte k of a row lies in memory. */
#define PKM4_BYTE(k) (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? (k) : (k) ^ 3)

enum pkm4_byte_order { PKM4_LOWEST_FIRST, PKM4_HIGHEST_FIRST };

/* Bytes may have any alignment, and must not overlap the words. */
static inline void pkm4_encode(uint8_t *bytes, unsigned size, const uint32_t *a,
                               enum pkm4_byte_order order) {
#pragma GCC unroll 1
    for (unsigned k = 0; k < size; k++) {
        bytes[order == PKM4_LOWEST_FIRST ? k : size - 1 - k] = ((const uint8_t *)a)[PKM4_BYTE(k)];
    }
}

static inline void pkm4_decode(uint32_t *c, unsigned words, const uint8_t *bytes, unsigned size,
                               enum pkm4_byte_order order) {
#pragma GCC unroll 1
    for (unsigned k = 0; k < 4 * words; k++) {
        ((uint8_t *)c)[PKM4_BYTE(k)] =
            k < size ? bytes[order == PKM4_LOWEST_FIRST ? k : size - 1 - k] : 0;
    }
}

#endif
