/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#ifndef CURVE25519_ROOT_H
#define CURVE25519_ROOT_H

#include "ec_field.h"

/* c = a^((p - 5) / 8). c must not be a. */
void x25519_fe_root_power(fe *c, const fe *a);

#endif
