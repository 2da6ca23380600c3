/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Arithmetic in Z_q[x] / (x^n + 1). No branch or address depends on a value.
 *
 * Representations:
 *   plain   an rlwe_poly of coefficients, lowest first, each any representative of its residue
 *   NTT     an rlwe_poly of values at the roots of x^n + 1, in the implementation's own order
 *   packed  bytes, at any address: those values in the order and the bits of the wire format.
 *           They are written in [0, q), and read as residues whatever they are. */
#ifndef RLWE_RING_H
#define RLWE_RING_H

#include "rlwe_params.h"

#include <stdint.h>

typedef struct __attribute__((aligned(4))) {
    int16_t at[RLWE_N];
} rlwe_poly;

/* Plain to NTT. Requires magnitudes of at most q / 2 + RLWE_TAIL. */
void rlwe_ntt(rlwe_poly *x);

/* NTT to plain. Requires what rlwe_unpack_plus_product gives. */
void rlwe_inverse_ntt(rlwe_poly *x);

/* Packed results, of y and z in NTT form and a packed x: y, z + a y, z - a y and z + x y. */
void rlwe_pack(uint8_t *out, const rlwe_poly *y);
void rlwe_plus_a_times(uint8_t *out, const rlwe_poly *z, const rlwe_poly *y);
void rlwe_minus_a_times(uint8_t *out, const rlwe_poly *z, const rlwe_poly *y);
void rlwe_plus_product(uint8_t *out, const rlwe_poly *z, const uint8_t *x, const rlwe_poly *y);

/* z + x y in NTT form, of packed operands. */
void rlwe_unpack_plus_product(rlwe_poly *out, const uint8_t *z, const uint8_t *x, const uint8_t *y);

/* Adds (q - 1) / 2 to each plain coefficient whose bit is set. Requires samples. */
void rlwe_add_message(rlwe_poly *x, const uint8_t *message);

/* With |x| a plain coefficient's distance from a multiple of q, bit i is set
 * if |x_i| > q / 4, or for pairs if |x_i| + |x_(i + n/2)| > q / 2. */
void rlwe_decode(uint8_t *message, const rlwe_poly *x);
void rlwe_decode_pairs(uint8_t *secret, const rlwe_poly *x);

#endif
