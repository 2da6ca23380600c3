/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The key exchange under SIKE. It is broken: a public key gives its scalar away.
 *
 * The side that is named 2 walks an isogeny of degree 2^eA, and the other one of degree 3^eB. Bits
 * of a scalar above SIKE_EA or SIKE_SCALAR3_BITS are ignored. Any bytes may be given as a key. */
#ifndef SIKE_SIDH_H
#define SIKE_SIDH_H

#include "sike_field.h"

#define SIKE_SIDH_KEY_BYTES (3 * SIKE_FP2_BYTES)

/* The image of the other side's basis. */
void sike_sidh_key2(uint8_t key[SIKE_SIDH_KEY_BYTES], const uint8_t *scalar);
void sike_sidh_key3(uint8_t key[SIKE_SIDH_KEY_BYTES], const uint8_t *scalar);

/* The j-invariant of the curve that both sides reach, from the other side's key. */
void sike_sidh_shared2(uint8_t j[SIKE_FP2_BYTES], const uint8_t *key, const uint8_t *scalar);
void sike_sidh_shared3(uint8_t j[SIKE_FP2_BYTES], const uint8_t *key, const uint8_t *scalar);

#endif
