/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#ifndef CURVE25519_ROOT_H
#define CURVE25519_ROOT_H

#include "ec_field.h"

/* The exponents (p - 5) / 8 and p - 2, by the number of steps that one chain takes to them. */
enum x25519_exponent { X25519_ROOT = 13, X25519_INVERSE = 15 };

void x25519_fe_chain(fe *c, const fe *a, enum x25519_exponent steps);

#endif
