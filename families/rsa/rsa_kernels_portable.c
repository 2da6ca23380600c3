/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "rsa_kernels.h"

#include "pkm4_secrets.h"

#include <string.h>

/* t += factor a. Returns the carry. */
static uint32_t add_multiple(uint32_t *t, uint32_t factor, const uint32_t *a, unsigned words) {
    uint64_t carry = 0;
    for (unsigned k = 0; k < words; k++) {
        carry += pkm4_product(factor, a[k]) + t[k];
        t[k] = (uint32_t)carry;
        carry >>= 32;
    }
    return (uint32_t)carry;
}

/* As f W = 1, the lowest word of t is worth f times as much in the words above it. The n + 2 such
 * steps leave less than t / R + W f, which fits n + 1 words. */
static void multiply(uint32_t *x, const uint32_t *y, const uint32_t *f, unsigned n) {
    uint32_t t[2 * n + 3];
    uint64_t carry = 0;
    memset(t, 0, sizeof t);
    for (unsigned k = 0; k <= n; k++) {
        t[n + 1 + k] = add_multiple(t + k, y[k], x, n + 1);
    }
    for (unsigned k = 0; k < n + 2; k++) {
        carry += (uint64_t)add_multiple(t + k + 1, t[k], f, n) + t[n + 1 + k];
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
    uint64_t from_r = c, from_b = 0;
    for (unsigned k = 0; k < words; k++) {
        from_r += pkm4_product(f, r[k]);
        from_b += pkm4_product(g, b[k]) + (uint32_t)from_r;
        r[k] = (uint32_t)from_b;
        from_r >>= 32, from_b >>= 32;
    }
    return (uint32_t)(from_r + from_b);
}

void RSA(look_up)(uint32_t *out, const uint32_t *table, uint32_t index) {
    memset(out, 0, (HALF_WORDS + 1) * sizeof *out);
    for (uint32_t entry = 0; entry < WINDOW_ENTRIES; entry++) {
        uint32_t mask = pkm4_opaque(-(((entry ^ index) - 1) >> 31));
        for (unsigned k = 0; k <= HALF_WORDS; k++) {
            out[k] |= *table++ & mask;
        }
    }
}
