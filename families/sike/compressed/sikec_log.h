/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Logarithms among the units of order 2^eA and 3^eB, after Pohlig and Hellman. SIKE is broken: this
 * code is a benchmark.
 *
 * A logarithm is found in signed digits, lowest first. A unit's height is the number of its digits
 * that remain, and the base of height h has the order radix^h. The exponent is padded to whole
 * digits, so the lowest digit is a multiple of `padding`, and the top base, which would be that
 * root of the generator, is the generator itself. */
#ifndef SIKEC_LOG_H
#define SIKEC_LOG_H

#include "sikec_field.h"
#include "sikec_scalar.h"

/* The powers -1, -2, ... of a unit, each [1] and not doubled. */
typedef fp2 sikec_log_row[SIKEC_LOG_MULTIPLES];

/* A digit has SIKEC_LOG_PIECES signed pieces. Low heights, where most of the work is, have a row
 * for each piece. Those above SIKEC_LOG_DENSE_HEIGHT have one only for the lowest. */
typedef struct {
    uint8_t prime, piece_width; /* a piece counts up to prime^piece_width */
    uint8_t digits;
    uint16_t padding;
    const sikec_ring *ring;
    const uint8_t *next_height; /* the strategy, as in sike_chain.h */
    const sikec_log_row *rows;
    /* For the powers 0 to radix / 2 of the lowest base, doubled and [1]: bits 1 to 31 of the real
     * part, and bit 0 of the imaginary one. */
    const uint32_t *fingerprints;
} sikec_group;

extern const sikec_group sikec_group2, sikec_group3;

/* The unit is public: it decides branches and addresses. One that is not in the group gives a
 * meaningless result. */
void sikec_log(sikec_scalar *logarithm, const fp2 *unit, const sikec_group *group);

#endif
