/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Arithmetic in Z_q[x] / (x^n + 1) on the AVR. It works in place, since RAM is short. No branch or
 * address depends on a value.
 *
 * Samples are signed. Every other coefficient is any unsigned 16 bits with its residue. Packed
 * bytes are in the wire format: they are written in [0, q), and read as residues whatever they are.
 */
#ifndef RLWE_RING_AVR_H
#define RLWE_RING_AVR_H

#include "rlwe_params.h"

#include <stdint.h>

typedef struct {
    int16_t at[RLWE_N];
} rlwe_poly;

/* Requires samples, each of which may have gained (q - 1) / 2. */
void rlwe_ntt(rlwe_poly *x);
void rlwe_inverse_ntt(rlwe_poly *x); /* it gives n times the polynomial */

/* z += a y, z -= a y, and z += x y for a packed x. */
void rlwe_add_a_times(rlwe_poly *z, const rlwe_poly *y);
void rlwe_subtract_a_times(rlwe_poly *z, const rlwe_poly *y);
void rlwe_add_product(rlwe_poly *z, const uint8_t *x, const rlwe_poly *y);

void rlwe_pack(uint8_t *out, const rlwe_poly *x);
void rlwe_unpack(rlwe_poly *out, const uint8_t *packed);

/* Each coefficient becomes the distance of its nth part from a multiple of q. */
void rlwe_distances(rlwe_poly *x);

#endif
