/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Inversion by the division steps of Bernstein and Yang, shaped to this prime.
 *
 * The steps take (f, g) from (p, a) to (+-1, 0), while d a = f and e a = g hold modulo p. The
 * matrix of thirty steps should be followed by a division by 2^30, but dropping a word is cheaper:
 * everything starts 4^ROUNDS times too large, and is divided by 2^32. */
#include "ec_edwards.h"
#include "safegcd_steps.h"

/* From delta = 1/2, (45907 * 448 + 26313) / 19929 = 1033 steps are proven to be enough. */
enum { ROUNDS = 35, EXCESS_BITS = 2 * ROUNDS, LIMBS = 17 };

/* Two numbers, interleaved. Every limb is signed, and worth 2^32 of the one before it. */
typedef int32_t pair[LIMBS][2];

/* (x, y) = (u x + v y, q x + r y) / 2^32 mod p. The division is exact for f and g. d and e stay
 * within 2 p / 3 of zero, because a quarter of that and p / 2 make no more. */
void curve448_transform(pair numbers, const matrix *m);

/* 32 bits from `first` up, of a number that has none set below those. */
static uint32_t bits_from(pair numbers, unsigned which, unsigned first) {
    int32_t low = numbers[first / 32][which], high = numbers[first / 32 + 1][which];
    return (uint32_t)(low >> first % 32) + ((uint32_t)high << 1 << (31 - first % 32));
}

/* Sets one of two numbers, whose lowest limbs are zero, to a 2^EXCESS_BITS. */
static PKM4_OWN_FRAME void set(pair numbers, unsigned which, const fe *a) {
    int64_t carry = 0;
#pragma GCC unroll 1
    for (unsigned k = 0; k < FE_WORDS; k++) {
        carry += (int64_t)a->word[k] << EXCESS_BITS % 32;
        int32_t limb = numbers[EXCESS_BITS / 32 + k][which] = (int32_t)carry;
        carry = (carry - limb) >> 32;
    }
    numbers[EXCESS_BITS / 32 + FE_WORDS][which] = (int32_t)carry;
}

PKM4_OWN_FRAME void fe_invert(fe *c, const fe *a) {
    pair fg = {{0}}, de = {[EXCESS_BITS / 32] = {0, 1 << EXCESS_BITS % 32}};
    static const fe p = {PRIME};
    fe_loose result;
    fe_reduce(&result.low, a);
    set(fg, 0, &p);
    set(fg, 1, &result.low);

    progress now = {.zeta = -1};
    for (unsigned excess = EXCESS_BITS; excess; excess -= 2) {
        matrix m;
        now.f = bits_from(fg, 0, excess);
        now.g = bits_from(fg, 1, excess);
        thirty_steps(&m, &now);
        curve448_transform(fg, &m);
        curve448_transform(de, &m);
    }

    /* p + d f, with f = +-1; or if a is zero, d is too. */
    int64_t carry = 0;
#pragma GCC unroll 1
    for (unsigned k = 0; k < FE_WORDS; k++) {
        carry += (int64_t)de[k][0] * fg[0][0] + p.word[k];
        result.low.word[k] = (uint32_t)carry;
        carry >>= 32;
    }
    result.top = (uint32_t)(carry + de[FE_WORDS][0] * fg[0][0]);
    fe_tighten(c, &result);
}
