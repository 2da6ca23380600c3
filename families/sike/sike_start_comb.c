/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The kernels on the starting curve, from tables: signed combs, after Hamburg.
 *
 * No step is exceptional. For order 3^eB no point has even order. For order 2^eA each column starts
 * with table 0, whose entries alone are odd multiples of Q, so every sum and difference is one too.
 */
#include "sike_start.h"

#include "pkm4_secrets.h"
#include "sike_comb.h"

/* x and then y, as a table holds them. */
typedef union {
    uint32_t word[4 * SIKE_WORDS];
    fp2 coordinate[2];
} entry;

static unsigned entry_words(bool real) {
    return (real ? 2 : 4) * SIKE_WORDS;
}

/* Reads every entry, and keeps the one at the secret index. */
static PKM4_OWN_FRAME void select_entry(entry *result, const uint32_t *table, unsigned count,
                                        unsigned words, uint32_t index) {
    uint32_t wanted[1 << (SIKE_COMB_MOST_TEETH - 1)];
    for (uint32_t k = 0; k < count; k++) {
        wanted[k] = pkm4_opaque(((k ^ index) - 1) >> 31);
    }
    for (unsigned at = 0; at < words; at += 4) {
        uint32_t a = 0, b = 0, c = 0, d = 0;
        for (unsigned k = 0; k < count; k++) {
            const uint32_t *four = &table[k * words + at];
            a += wanted[k] * four[0], b += wanted[k] * four[1];
            c += wanted[k] * four[2], d += wanted[k] * four[3];
        }
        result->word[at] = a, result->word[at + 1] = b;
        result->word[at + 2] = c, result->word[at + 3] = d;
    }
}

static PKM4_OWN_FRAME void add_entry(sike_edwards *sum, const uint32_t *table, unsigned count,
                                     uint32_t index, uint32_t negate) {
    entry point;
    fp2 *x = &point.coordinate[0], *y = &point.coordinate[1];
    select_entry(&point, table, count, entry_words(sum->real), index);
    if (sum->real) {
        y->re = x->im;
    }
    sike_edwards_add(sum, x, y, negate);
}

static uint32_t bit_of(const uint8_t *scalar, unsigned k, const sike_comb *comb) {
    return k < comb->scalar_bits ? scalar[k / 8] >> k % 8 & 1 : 0;
}

static PKM4_OWN_FRAME void run_comb(sike_edwards *sum, const sike_comb *comb,
                                    const uint8_t *scalar) {
    unsigned entries = 1u << (comb->teeth - 1);
    sike_edwards_neutral(sum, comb->real);
    for (unsigned column = comb->columns; column-- > 0;) {
        const uint32_t *table = comb->entries;
        unsigned at = column + 1;
        for (unsigned j = 0; j < comb->tables; j++) {
            uint32_t signs = 0;
            for (unsigned tooth = 0; tooth < comb->teeth; tooth++, at += comb->columns) {
                signs |= bit_of(scalar, at, comb) << tooth;
            }
            uint32_t negate = 1 - (signs >> (comb->teeth - 1));
            add_entry(sum, table, entries, (signs ^ -negate) & (entries - 1), negate);
            table += entries * entry_words(comb->real);
        }
        if (column) {
            sike_edwards_double(sum);
        }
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
