/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Euclid's algorithm on the order L and k, stopped half way. Two rows (r, t) keep
 * r0 t1 + r1 t0 = L, and r = +- t k mod L with opposite signs. So when r1 first falls below
 * 2^HALF_BITS, t1 <= L / r0 is too. */
#include "ec_split.h"

typedef struct {
    scalar r, t;
    unsigned bits; /* of r */
} row;

/* Requires: the bits have not grown since they were last counted. */
static PKM4_OWN_FRAME void count_bits(row *x) {
    unsigned words = (x->bits + 31) / 32;
    while (words && !x->r.word[words - 1]) {
        words--;
    }
    x->bits = words ? 32 * words - (unsigned)__builtin_clz(x->r.word[words - 1]) : 0;
}

/* The 32 bits of r below bit `end`, which is more than 32. */
static uint32_t bits_below(const row *x, unsigned end) {
    unsigned at = (end - 1) / 32, spare = -end % 32;
    return x->r.word[at] << spare | x->r.word[at - 1] >> 1 >> (31 - spare);
}

static bool is_less(const row *x, const row *y) {
    if (x->bits != y->bits) {
        return x->bits < y->bits;
    }
    unsigned k = (x->bits - 1) / 32;
    while (k && x->r.word[k] == y->r.word[k]) {
        k--;
    }
    return x->r.word[k] < y->r.word[k];
}

/* Takes q 2^(32 shift) times y's r from x's, which must hold that much, and adds as many of t. */
static inline void take(row *x, const row *y, uint32_t q, unsigned shift) {
    enum { T_WORDS = (ORDER_BITS - HALF_BITS + 31) / 32 }; /* t is at most L over y's r */
    uint32_t *r = x->r.word, *t = x->t.word, carry = 0;
    for (unsigned k = shift; k < FE_WORDS; k++) { /* ~(~x + q y) = x - q y */
        r[k] = ~pkm4_multiply_add(q, y->r.word[k - shift], ~r[k], &carry);
    }
    carry = 0;
    for (unsigned k = shift; k < T_WORDS; k++) {
        t[k] = pkm4_multiply_add(q, y->t.word[k - shift], t[k], &carry);
    }
    count_bits(x);
}

/* Brings x's r below y's. No guess at the quotient is too large, and the first is nearly always
 * right. */
static PKM4_OWN_FRAME void divide(row *x, const row *y) {
    while (!is_less(x, y)) {
        unsigned gap = x->bits - y->bits;
        if (gap < 16) {
            uint32_t q = (bits_below(x, x->bits) >> 1) / ((bits_below(y, x->bits) >> 1) + 1);
            take(x, y, q ? q : 1, 0);
        } else {
            take(x, y, 1u << (gap - 1) % 32, (gap - 1) / 32);
        }
    }
}

bool scalar_split(scalar *numerator, scalar *denominator, const scalar *k) {
    row rows[2] = {{.r = scalar_order, .bits = ORDER_BITS},
                   {.r = *k, .t = {{1}}, .bits = ORDER_BITS}};
    count_bits(&rows[1]);
    unsigned last = 1;
    for (; rows[last].bits > HALF_BITS; last ^= 1) {
        divide(&rows[last ^ 1], &rows[last]);
    }
    *numerator = rows[last].r;
    *denominator = rows[last].t;
    return last == 0;
}
