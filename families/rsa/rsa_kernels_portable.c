/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "rsa_kernels.h"

#include "pkm4_words.h"

#include <string.h>

/* As f W = 1, the lowest word of t is worth f times as much in the words above it. The n + 2 such
 * steps leave less than t / R + W f, which fits n + 1 words. */
static void multiply(uint32_t *x, const uint32_t *y, const uint32_t *f, unsigned n) {
    uint32_t t[2 * n + 3];
    uint64_t carry = 0;
    pkm4_multiply(t, y, x, n + 1);
    t[2 * n + 2] = 0;
    for (unsigned k = 0; k < n + 2; k++) {
        carry += (uint64_t)pkm4_add_multiple(t + k + 1, t[k], f, n) + t[n + 1 + k];
        t[n + 1 + k] = (uint32_t)carry;
        carry >>= 32;
    }
    memcpy(x, t + n + 2, (n + 1) * sizeof *x);
}

static void step(uint32_t *x, const uint32_t *y, const uint32_t *f, unsigned squarings,
                 unsigned n) {
    for (unsigned k = 0; k <= squarings; k++) {
        multiply(x, k < squarings ? x : y, f, n);
    }
}

void RSA(half_step)(uint32_t *x, const uint32_t *y, const uint32_t *f, unsigned squarings) {
    step(x, y, f, squarings, HALF_WORDS);
}

void RSA(whole_step)(uint32_t *x, const uint32_t *y, const uint32_t *f, unsigned squarings) {
    step(x, y, f, squarings, WORDS);
}

uint32_t RSA(combine)(uint32_t *r, uint32_t f, const uint32_t *b, uint32_t g, unsigned words,
                      uint32_t c) {
    uint32_t from_b = 0;
    for (unsigned k = 0; k < words; k++) {
        r[k] = pkm4_multiply_add(g, b[k], pkm4_multiply_add(f, r[k], 0, &c), &from_b);
    }
    return c + from_b;
}

void RSA(add_product)(uint32_t *t, const uint32_t a[4], const uint32_t *b, unsigned words) {
    for (unsigned k = 0; k < 4; k++) {
        pkm4_add_multiple(t + k, a[k], b, words - k);
    }
}

void RSA(look_up)(uint32_t *out, const uint32_t *table, uint32_t index) {
    pkm4_look_up(out, table, index, WINDOW_ENTRIES, HALF_WORDS + 1);
}
