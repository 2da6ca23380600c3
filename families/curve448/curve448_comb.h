/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The tables behind the fast ed448_multiply_base. */
#ifndef CURVE448_COMB_H
#define CURVE448_COMB_H

#include "curve448_edwards.h"
#include "curve448_signs.h"
#include "ed448_point.h"

/* The entries as addends. Their words are in the order in which the look-up reads them. */
typedef struct {
    uint32_t word[CURVE448_ENTRIES * 3 * FE448_WORDS];
} curve448_comb;

extern const curve448_comb curve448_combs[CURVE448_COMBS];

/* Reads the whole comb, whatever the index. `negate` is all ones or zero. */
void curve448_look_up(curve448_addend *q, const curve448_comb *comb, uint32_t index,
                      uint32_t negate);

#endif
