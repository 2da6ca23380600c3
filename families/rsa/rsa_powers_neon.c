/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The powers on NEON. The private operation has one prime in each lane. */
#include "rsa_modular.h"
#include "rsa_neon.h"

#include <string.h>

/* The limbs are `step` apart. */
static void to_limbs(uint32_t *limb, unsigned step, unsigned count, const uint32_t *x,
                     unsigned words) {
    for (unsigned k = 0; k < count; k++) {
        unsigned at = k * LIMB_BITS / 32;
        uint64_t two = (at < words ? x[at] : 0) | (uint64_t)(at + 1 < words ? x[at + 1] : 0) << 32;
        limb[k * step] = (uint32_t)(two >> k * LIMB_BITS % 32) & ((1u << LIMB_BITS) - 1);
    }
}

/* r, below m. */
static void from_limbs(uint32_t *r, const uint32_t *limb, unsigned step, unsigned count,
                       const modulus *m) {
    uint32_t x[WORDS + 3] = {0};
    for (unsigned k = 0; k < count; k++) {
        uint64_t moved = (uint64_t)limb[k * step] << k * LIMB_BITS % 32;
        x[k * LIMB_BITS / 32] |= (uint32_t)moved;
        x[k * LIMB_BITS / 32 + 1] |= (uint32_t)(moved >> 32);
    }
    RSA(reduce)(r, x, m->words + 1, 0, m);
}

/* The limbs of x R mod m. x has `size` words, a multiple of four. */
static void to_montgomery(uint32_t *limb, unsigned step, unsigned count, const uint32_t *x,
                          unsigned size, const modulus *m) {
    uint32_t moved[WORDS + 1], r[WORDS + 1];
    memcpy(moved, x, size * sizeof *x);
    moved[size] = RSA(combine)(moved, 1u << count * LIMB_BITS % 32, moved, 0, size, 0);
    RSA(reduce)(r, moved, size + 1, count * LIMB_BITS / 32, m);
    to_limbs(limb, step, count, r, m->words);
}

/* Gives -1 / m modulo 2^32. */
static uint32_t modulus_to_limbs(uint32_t *limb, unsigned step, unsigned count, const modulus *m) {
    uint32_t value[WORDS];
    for (unsigned k = 0; k < m->words; k++) {
        value[k] = k ? ~m->negated[k] : -m->negated[0];
    }
    to_limbs(limb, step, count, value, m->words);
    return RSA(word_inverse)(m->negated[0]);
}

enum { VECTORS = sizeof(pair) / sizeof(uint32x4_t), PER_WORD = 32 / WINDOW_BITS };

/* Each lane takes the entry that its own exponent has at that place. */
static void look_up(pair *out, const pair *table, const uint32_t *const exponent[2], unsigned at) {
    uint32x4_t masks[WINDOW_ENTRIES];
    uint32x2_t words = {exponent[0][at / PER_WORD], exponent[1][at / PER_WORD]};
    uint32x2_t digits = words >> at % PER_WORD * WINDOW_BITS & (WINDOW_ENTRIES - 1);
    for (unsigned k = 0; k < WINDOW_ENTRIES; k++) {
        masks[k] = vceqq_u32(vcombine_u32(digits, digits), vdupq_n_u32(k));
    }
    for (unsigned v = 0; v < VECTORS; v++) {
        uint32x4_t chosen = table[0].vector[v];
#pragma GCC unroll 16
        for (unsigned k = 1; k < WINDOW_ENTRIES; k++) {
            chosen = vbslq_u32(masks[k], table[k].vector[v], chosen);
        }
        out->vector[v] = chosen;
    }
}

/* Fixed windows. Entry k of the table is x^k R. */
static void powers(uint32_t *const r[2], const uint32_t *x, unsigned size,
                   const uint32_t *const exponent[2], const modulus *const m[2]) {
    static const uint32_t one[HALF_WORDS] = {1};
    pair table[WINDOW_ENTRIES], moduli, sum, factor, scratch;
    memset(table, 0, 2 * sizeof *table);
    for (unsigned lane = 0; lane < 2; lane++) {
        moduli.limb[HALF_LIMBS][lane] =
            modulus_to_limbs(*moduli.limb + lane, 2, HALF_LIMBS, m[lane]);
        to_montgomery(*table[0].limb + lane, 2, HALF_LIMBS, one, HALF_WORDS, m[lane]);
        to_montgomery(*table[1].limb + lane, 2, HALF_LIMBS, x, size, m[lane]);
    }
    for (unsigned k = 2; k < WINDOW_ENTRIES; k++) {
        table[k] = table[k - 1];
        RSA(multiply_pair)(&table[k], &table[1], &moduli, &scratch);
    }
    unsigned at = PER_WORD * HALF_WORDS - 1;
    look_up(&sum, table, exponent, at);
    while (at--) {
        for (unsigned k = 0; k < WINDOW_BITS; k++) {
#pragma GCC unroll 32
            for (unsigned v = 0; v < VECTORS; v++) {
                factor.vector[v] = sum.vector[v] + sum.vector[v];
            }
            RSA(square_pair)(&sum, &factor, &moduli, &scratch);
        }
        look_up(&factor, table, exponent, at);
        RSA(multiply_pair)(&sum, &factor, &moduli, &scratch);
    }
    factor = (pair){{{1, 1}}};
    RSA(multiply_pair)(&sum, &factor, &moduli, &scratch);
    for (unsigned lane = 0; lane < 2; lane++) {
        from_limbs(r[lane], *sum.limb + lane, 2, HALF_LIMBS, m[lane]);
    }
}

/* Only key generation needs a single power, so the second lane does the same as the first. */
void RSA(power)(uint32_t *r, const uint32_t *x, unsigned size, const uint32_t *exponent,
                const modulus *m) {
    powers((uint32_t *[]){r, r}, x, size, (const uint32_t *[]){exponent, exponent},
           (const modulus *[]){m, m});
}

void RSA(both_powers)(uint32_t *a, uint32_t *b, const uint32_t *x, const uint32_t *p,
                      const uint32_t *q, modulus *m) {
    MODULUS(other, HALF_WORDS);
    RSA(set_modulus)(m, p);
    RSA(set_modulus)(&other, q);
    powers((uint32_t *[]){a, b}, x, WORDS, (const uint32_t *[]){a, b},
           (const modulus *[]){m, &other});
}

int RSA(fails_to_base_two)(const uint32_t *p, const modulus *m) {
    (void)p, (void)m;
    return 0;
}

/* The last factor is x itself, which takes R out again. */
void RSA(public_power)(uint32_t *x, const modulus *m) {
    padded n = {0}, factor = {0};
    uint32_t power[LIMBS + 1] = {0}, scratch[LIMBS];
    n.more[0] = modulus_to_limbs(n.limb, 1, LIMBS, m);
    to_montgomery(power, 1, LIMBS, x, WORDS, m);
    for (unsigned squarings = 0; squarings < 16; squarings++) {
        for (unsigned k = 0; k < LIMBS; k++) {
            factor.limb[k] = 2 * power[k];
            factor.more[2 * k] = power[k];
            factor.more[2 * k + 1] = 2 * power[k + 1];
        }
        RSA(square_whole)(power, factor.limb, n.limb, scratch);
    }
    to_limbs(factor.limb, 1, LIMBS, x, WORDS);
    RSA(multiply_whole)(power, factor.limb, n.limb, scratch);
    from_limbs(x, power, 1, LIMBS, m);
}
