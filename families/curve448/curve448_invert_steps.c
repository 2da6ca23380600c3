/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Inversion by the division steps of Bernstein and Yang, shaped to this prime.
 *
 * The steps take (f, g) from (p, a) to (+-1, 0), while d a = f and e a = g hold modulo p. Thirty
 * steps depend only on 30 bits of f and g, so they are gathered into a matrix, which is then
 * applied to the whole numbers. It should be followed by a division by 2^30, but dropping a word
 * is cheaper: everything starts 4^ROUNDS times too large, and is divided by 2^32.
 *
 * Conversions to signed types are taken to wrap, and their right shifts to be arithmetic. */
#include "curve448_constants.h"
#include "curve448_edwards.h"

/* From delta = 1/2, (45907 * 448 + 26313) / 19929 = 1033 steps are proven to be enough. */
enum { ROUNDS = 35, EXCESS_BITS = 2 * ROUNDS, LIMBS = 17 };

/* Two numbers, interleaved. Every limb is signed, and worth 2^32 of the one before it. */
typedef int32_t pair[LIMBS][2];

typedef struct {
    int32_t u, v, q, r;
} matrix;

/* (x, y) = (u x + v y, q x + r y) / 2^32 mod p. The division is exact for f and g. d and e stay
 * within 2 p / 3 of zero, because a quarter of that and p / 2 make no more. */
void curve448_transform(pair numbers, const matrix *m);

/* The lowest bits of f and g that are still known, and zeta = -delta - 1/2. */
typedef struct {
    uint32_t f, g;
    int32_t zeta;
} progress;

/* A row of the matrix is one word, with entries in (-2^15, 2^15]. */
static void unpack(int32_t *first, int32_t *second, uint32_t row) {
    row += 0x7FFF7FFF;
    *first = (int32_t)(row & 0xFFFF) - 0x7FFF;
    *second = (int32_t)(row >> 16) - 0x7FFF;
}

/* 2^15 (f', g') = (u f + v g, q f + r g) */
static CURVE448_ONE_COPY void fifteen_steps(matrix *m, progress *now) {
    uint32_t f = now->f, g = now->g, f_row = 1, g_row = 1 << 16;
    int32_t zeta = now->zeta;
#pragma GCC unroll 15
    for (unsigned step = 0; step < 15; step++) {
        /* An odd g gains f, or if delta > 0 loses f and leaves its old value there. */
        uint32_t odd = pkm4_opaque(g & 1), swap = pkm4_opaque(odd & (uint32_t)zeta >> 31);
        uint32_t sign = odd - 2 * swap;
        g += sign * f, g_row += sign * f_row;
        f += swap * g, f_row += swap * g_row;
        zeta = (zeta ^ (int32_t)sign >> 31) - 1;
        g >>= 1, f_row <<= 1;
    }
    *now = (progress){f, g, zeta};
    unpack(&m->u, &m->v, f_row);
    unpack(&m->q, &m->r, g_row);
}

static void thirty_steps(matrix *m, progress *now) {
    matrix a, b;
    fifteen_steps(&b, now);
    fifteen_steps(&a, now);
    *m = (matrix){a.u * b.u + a.v * b.q, a.u * b.v + a.v * b.r, a.q * b.u + a.r * b.q,
                  a.q * b.v + a.r * b.r};
}

/* 32 bits from `first` up, of a number that has none set below those. */
static uint32_t bits_from(pair numbers, unsigned which, unsigned first) {
    int32_t low = numbers[first / 32][which], high = numbers[first / 32 + 1][which];
    return (uint32_t)(low >> first % 32) + ((uint32_t)high << 1 << (31 - first % 32));
}

/* Sets one of two numbers, whose lowest limbs are zero, to a 2^EXCESS_BITS. */
static CURVE448_ONE_COPY void set(pair numbers, unsigned which, const fe448 *a) {
    int64_t carry = 0;
#pragma GCC unroll 1
    for (unsigned k = 0; k < FE448_WORDS; k++) {
        carry += (int64_t)a->word[k] << EXCESS_BITS % 32;
        int32_t limb = numbers[EXCESS_BITS / 32 + k][which] = (int32_t)carry;
        carry = (carry - limb) >> 32;
    }
    numbers[EXCESS_BITS / 32 + FE448_WORDS][which] = (int32_t)carry;
}

PKM4_OWN_FRAME void fe448_invert(fe448 *c, const fe448 *a) {
    pair fg = {{0}}, de = {[EXCESS_BITS / 32] = {0, 1 << EXCESS_BITS % 32}};
    fe448_loose result = {.low = *a};
    fe448_reduce(&result.low);
    set(fg, 0, &curve448_p);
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
    for (unsigned k = 0; k < FE448_WORDS; k++) {
        carry += (int64_t)de[k][0] * fg[0][0] + curve448_p.word[k];
        result.low.word[k] = (uint32_t)carry;
        carry >>= 32;
    }
    result.top = (uint32_t)(carry + de[FE448_WORDS][0] * fg[0][0]);
    fe448_tighten(c, &result);
}
