/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Hamburg's signed combs. No branch or address depends on a scalar.
 *
 * A scalar is written as a sum of +-2^i, so no digit is zero and every step adds a point. Tooth t
 * of comb c stands for the sign at (c teeth + t) spacing, and for those up to the next tooth as the
 * doublings move it along. A comb's entries are the signed sums of its teeth in which the top one
 * is positive, and the bits of an entry's number are the signs of the others. */
#ifndef EC_COMB_H
#define EC_COMB_H

#include <stdbool.h>

#include "pkm4_words.h"

/* Takes `signs` from the odd order of the points to the signs of k, of which there are `count`. Bit
 * i + 1 is then set for +2^i, and clear for -2^i. k and the order have so many words and are below
 * 2^count, and `signs` has one word more.
 *
 * Such a sum is odd, so an even k first loses the order. Bit 0 of an odd number stands for
 * 2^count - (1 + 2 + ... + 2^(count - 1)), which turns the bit at `count` and leaves the others. */
static inline void comb_recode(uint32_t *signs, const uint32_t *k, unsigned words, unsigned count) {
    signs[words] = -pkm4_subtract(signs, k, signs, pkm4_opaque((k[0] & 1) - 1), words);
    signs[count / 32] ^= UINT32_C(1) << count % 32;
}

typedef struct {
    uint32_t index;  /* of the entry */
    uint32_t negate; /* all ones if it is to be negated, and else zero */
} comb_digit;

/* For the signs from `first` up. */
PKM4_INLINE comb_digit comb_read(const uint32_t *signs, unsigned first, unsigned teeth,
                                 unsigned spacing) {
    unsigned at = first + 1, last = at + (teeth - 1) * spacing;
    uint32_t bits = 0;
    if (__builtin_constant_p(spacing) && (teeth - 1) * spacing < 32) { /* they fit in one word */
        uint32_t word = signs[at / 32] >> at % 32 | signs[last / 32] << 1 << (31 - at % 32);
        for (unsigned tooth = 0; tooth < teeth; tooth++) {
            bits |= (word >> tooth * spacing & 1) << tooth;
        }
    } else {
        for (unsigned tooth = teeth; tooth--; last -= spacing) {
            bits = 2 * bits + pkm4_bit(signs, last);
        }
    }
    uint32_t negate = pkm4_opaque((bits >> (teeth - 1)) - 1);
    return (comb_digit){(bits ^ negate) & ((UINT32_C(1) << (teeth - 1)) - 1), negate};
}

typedef struct {
    unsigned combs, teeth, spacing;
    bool descends; /* each row then ends with the lowest comb, and not with the highest */
} comb_shape;

/* One addition of a multiplication, which goes like this:
 *
 *     for (comb_step step = {0}; comb_next(&step, shape, signs);) {
 *         if (step.follows_doubling) { double the sum }
 *         add step.digit of step.comb
 *     }
 */
typedef struct {
    unsigned row, turn; /* how many rows are done, and how many combs of this one are begun */
    unsigned comb;
    comb_digit digit;
    bool is_first, follows_doubling, is_last;
} comb_step;

PKM4_INLINE bool comb_next(comb_step *step, comb_shape shape, const uint32_t *signs) {
    if (step->is_last) {
        return false;
    }
    step->is_first = step->turn == 0;
    step->follows_doubling = step->turn == shape.combs;
    if (step->follows_doubling) {
        step->row++, step->turn = 0;
    }
    unsigned to_come = shape.spacing - 1 - step->row;
    step->comb = shape.descends ? shape.combs - 1 - step->turn : step->turn;
    step->is_last = ++step->turn == shape.combs && !to_come;
    step->digit = comb_read(signs, step->comb * shape.teeth * shape.spacing + to_come, shape.teeth,
                            shape.spacing);
    return true;
}

#endif
