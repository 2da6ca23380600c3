/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The kernels on the starting curve, from tables: signed combs, after Hamburg.
 *
 * No step is exceptional. For order 3^eB no point has even order. For order 2^eA each column starts
 * with table 0, whose entries alone are odd multiples of Q, so every sum and difference is one too.
 */
#include "sike_start.h"

#include "ec_comb.h"
#include "sike_comb.h"

/* x and then y, as a table holds them. */
typedef union {
    uint32_t word[4 * SIKE_WORDS];
    fp2 coordinate[2];
} entry;

static unsigned entry_words(bool real) {
    return (real ? 2 : 4) * SIKE_WORDS;
}

static PKM4_OWN_FRAME void add_entry(sike_edwards *sum, const uint32_t *table, unsigned count,
                                     uint32_t index, uint32_t negate) {
    entry point;
    fp2 *x = &point.coordinate[0], *y = &point.coordinate[1];
    pkm4_look_up(point.word, table, index, count, entry_words(sum->real));
    if (sum->real) {
        y->re = x->im;
    }
    sike_edwards_add(sum, x, y, negate);
}

static PKM4_OWN_FRAME void run_comb(sike_edwards *sum, const sike_comb *comb,
                                    const uint8_t *scalar) {
    enum { SIGN_WORDS = SIKE_WORDS / 2 + 2 };
    const comb_shape shape = {comb->tables, comb->teeth, comb->columns, false};
    unsigned entries = 1u << (comb->teeth - 1), bits = comb->scalar_bits;
    uint32_t signs[SIGN_WORDS];
    pkm4_decode(signs, SIGN_WORDS, scalar, (bits + 7) / 8, PKM4_LOWEST_FIRST);
    signs[bits / 32] &= (UINT32_C(1) << bits % 32) - 1;
    sike_edwards_neutral(sum, comb->real);
    for (comb_step step = {0}; comb_next(&step, shape, signs);) {
        const uint32_t *table = comb->entries + step.comb * entries * entry_words(comb->real);
        if (step.follows_doubling) {
            sike_edwards_double(sum);
        }
        add_entry(sum, table, entries, step.digit.index, step.digit.negate & 1);
    }
    add_entry(sum, comb->offsets, 2, scalar[0] & 1, 0);
}

PKM4_OWN_FRAME void sike_start_kernel2(sike_kernel *kernel, const uint8_t *scalar) {
    sike_edwards sum;
    run_comb(&sum, &sike_comb2, scalar);
    sike_edwards_to_montgomery(&kernel->multiples[0], &sum);
    kernel->count = 1;
}

/* [k]Q is real, so the first descent is cheaper on it alone, with P's multiples added afterwards.
 */
PKM4_OWN_FRAME void sike_start_kernel3(sike_kernel *kernel, const uint8_t *scalar) {
    sike_edwards sum;
    run_comb(&sum, &sike_comb3, scalar);
    unsigned height = SIKE_EB, wanted = SIKE_EB;
    for (unsigned k = 0; k < sike_p3_multiple_count; k++, wanted = sike_next_height3[height]) {
        for (; height > wanted; height--) {
            sike_edwards_triple(&sum);
        }
        const fp *p = sike_p3_multiples[k];
        sike_edwards_sum_to_montgomery(&kernel->multiples[k], &sum, &p[0], &p[1]);
    }
    kernel->count = sike_p3_multiple_count;
}
