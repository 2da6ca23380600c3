/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Integers modulo 2^eA and 3^eB. SIKE is broken: this code is a benchmark.
 *
 * Inputs may hold any words, and outputs are below the modulus. An output may be the same object as
 * an input. No branch or address depends on a scalar. */
#ifndef SIKEC_SCALAR_H
#define SIKEC_SCALAR_H

#include <stddef.h>
#include <stdint.h>

#include "sikec_params.h"

#define SIKEC_SCALAR2_BYTES ((SIKE_EA + 7) / 8)
#define SIKEC_SCALAR3_BYTES ((SIKE_SCALAR3_BITS + 7) / 8)

typedef struct {
    uint32_t word[SIKEC_SCALAR_WORDS];
} sikec_scalar;

/* With R = 2^(32 SIKEC_SCALAR_WORDS), the modulus is at most R / 2. */
typedef struct {
    sikec_scalar modulus;
    uint32_t reciprocal[SIKEC_SCALAR_WORDS + 1]; /* R^2 / modulus, rounded down */
} sikec_ring;

extern const sikec_ring sikec_ring2, sikec_ring3;

/* c = a b + addend, where a null addend is zero. */
void sikec_scalar_mul_add(sikec_scalar *c, const sikec_scalar *a, const sikec_scalar *b,
                          const sikec_scalar *addend, const sikec_ring *ring);

void sikec_scalar_negate(sikec_scalar *c, const sikec_scalar *a, const sikec_ring *ring);

/* Meaningless unless a is coprime to the modulus. */
void sikec_scalar_invert(sikec_scalar *c, const sikec_scalar *a, const sikec_ring *ring);

/* For a public a. */
unsigned sikec_scalar_mod_3(const sikec_scalar *a);

/* Little-endian, and not reduced. */
void sikec_scalar_decode(sikec_scalar *c, const uint8_t *bytes, size_t size);
void sikec_scalar_encode(uint8_t *bytes, size_t size, const sikec_scalar *a);

#endif
