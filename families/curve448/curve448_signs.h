/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Scalars as Hamburg's signed combs read them. curve448_config.h gives the combs' shape.
 *
 * Tooth t of comb c stands for bit (c TEETH + t) SPACING of the scalar, and for the bits up to the
 * next tooth as the doublings move it along. A comb's entries are the signed sums of its teeth in
 * which the top one is positive. No branch or address depends on a scalar. */
#ifndef CURVE448_SIGNS_H
#define CURVE448_SIGNS_H

#include "curve448_config.h"
#include "curve448_constants.h"

enum {
    CURVE448_ENTRIES = 1 << (CURVE448_TEETH - 1),
    CURVE448_SIGNS = CURVE448_COMBS * CURVE448_TEETH * CURVE448_SPACING,
};

/* The sum of +2^i for each bit i that is set, and -2^i for each that is clear. */
typedef struct {
    uint32_t word[FE448_WORDS + 1];
} curve448_signs;

_Static_assert(CURVE448_SIGNS > 448 && CURVE448_SIGNS <= 480, "the combs must cover k + L");

/* Writes k mod L so. The sum is 2 signs + 1 - 2^SIGNS, which is odd, so an even k first gains L. */
static inline void curve448_recode(curve448_signs *signs, const uint32_t k[FE448_WORDS]) {
    uint32_t even = pkm4_opaque((k[0] & 1) - 1);
    uint64_t sum = (uint64_t)k[0] + (curve448_order[0] & even);
    for (unsigned i = 1; i <= FE448_WORDS; i++) {
        uint32_t below = (uint32_t)sum;
        sum >>= 32;
        if (i < FE448_WORDS) {
            sum += (uint64_t)k[i] + (curve448_order[i] & even);
        }
        signs->word[i - 1] = below >> 1 | (uint32_t)sum << 31;
    }
    signs->word[FE448_WORDS] = 1u << (CURVE448_SIGNS - 1) % 32;
}

/* The entry that a comb gives when `offset` doublings are still to come. *negate becomes all ones
 * if the entry is to be negated, and else zero. */
static inline uint32_t curve448_entry(uint32_t *negate, const curve448_signs *signs, unsigned comb,
                                      unsigned offset) {
    uint32_t teeth = 0;
    for (unsigned tooth = 0; tooth < CURVE448_TEETH; tooth++) {
        unsigned bit = (comb * CURVE448_TEETH + tooth) * CURVE448_SPACING + offset;
        teeth |= (signs->word[bit / 32] >> bit % 32 & 1) << tooth;
    }
    *negate = teeth / CURVE448_ENTRIES - 1;
    return (teeth ^ *negate) % CURVE448_ENTRIES;
}

#endif
