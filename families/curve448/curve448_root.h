/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#ifndef CURVE448_ROOT_H
#define CURVE448_ROOT_H

#include "ec_field.h"

/* c = a^((p - 3) / 4), which is 1 / sqrt(a) for a square. c must not be a. */
void fe448_inverse_root(fe *c, const fe *a);

#endif
