/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* What ECDSA's signing and verification share. A signature is r and then s. */
#ifndef EC_ECDSA_H
#define EC_ECDSA_H

#include "ec_weierstrass.h"

#include "ec_scalar.h"
#include SIGN_HEADER

/* The leftmost ORDER_BITS of the bytes, or all if they are fewer, as a big-endian number. */
void CURVE(leftmost_bits)(uint8_t number[FE_BYTES], const uint8_t *bytes, size_t size);

/* Of a big-endian number below twice the order. */
void CURVE(scalar_of)(scalar *s, const uint8_t number[FE_BYTES]);

/* Whether a big-endian number is from 1 to the order less 1. The verdict is made public. */
int CURVE(is_in_range)(const uint8_t number[FE_BYTES]);

/* s = 1 / number modulo the order. */
void CURVE(scalar_inverse)(scalar *s, const uint8_t number[FE_BYTES]);

#endif
