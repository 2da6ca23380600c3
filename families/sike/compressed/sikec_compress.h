/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Each side's own isogeny, published as its curve and as the coordinates, in a basis that follows
 * from that curve, of the images of the other side's basis. SIKE is broken: they give the scalar
 * away. */
#ifndef SIKEC_COMPRESS_H
#define SIKEC_COMPRESS_H

#include "sike_field.h"
#include "sikec_scalar.h"

/* With the images a0 R1 + b0 R2 and a1 R1 + b1 R2, the ratios are (b0, a1, b1) / a0; or, if that
 * cannot be and SIKEC_OVER_B0 is set in the first counter, (a0, a1, b1) / b0. */
#define SIKEC_OVER_B0 0x80
typedef struct {
    uint8_t ratios[3][SIKEC_SCALAR3_BYTES];
    uint8_t a[SIKE_FP2_BYTES];
    uint8_t counters[2], sides;
} sikec_public_key;

/* The ciphertext without its masked message. The coordinates are a0, b0, a1 and b1. */
typedef struct {
    uint8_t coordinates[4][SIKEC_SCALAR2_BYTES];
    uint8_t a[SIKE_FP2_BYTES];
    uint8_t a_is_square, index;
} sikec_sender_key;

/* For the kernels P2 + [k]Q2, whose x is also returned, and P3 + [r]Q3. */
void sikec_compress2(sikec_public_key *key, uint8_t generator[SIKE_FP2_BYTES], const uint8_t *k);
void sikec_compress3(sikec_sender_key *key, const uint8_t *r);

#endif
