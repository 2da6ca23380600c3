/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The curve that both sides reach, from the other side's compressed key. SIKE is broken: this code
 * is a benchmark. Keys are public, and may hold any bytes. Scalars are little-endian. */
#ifndef SIKEC_SHARED_H
#define SIKEC_SHARED_H

#include <stdbool.h>

#include "sike_curve.h"
#include "sikec_compress.h"

/* What a sender's key says, and decapsulation must confirm: that the sender's isogeny takes the
 * receiver's generator to a point G with [factor]G = +-kernel, on the curve with this A. */
typedef struct {
    fp2 a;
    sike_point kernel;
    sikec_scalar factor;
} sikec_claim;

/* The j-invariant, for the sender. */
void sikec_shared3(uint8_t j[SIKE_FP2_BYTES], const sikec_public_key *key, const uint8_t *r);

/* For the receiver. Returns false, and writes no j, if anyone can see that the key is not genuine.
 */
bool sikec_shared2(uint8_t j[SIKE_FP2_BYTES], sikec_claim *claim, const sikec_sender_key *key,
                   const uint8_t *k);

/* 1 if the claim is true of the isogeny with kernel P3 + [r]Q3, else 0. That is secret. */
uint32_t sikec_confirm(const sikec_claim *claim, const uint8_t generator[SIKE_FP2_BYTES],
                       const uint8_t *r);

#endif
