/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Points as bytes: RFC 8032, sections 5.2.2 and 5.2.3. */
#ifndef ED448_ENCODING_H
#define ED448_ENCODING_H

#include <stdbool.h>

#include "ed448_point.h"

enum { ED448_POINT_BYTES = 57 };

/* In constant time. */
void ed448_point_encode(uint8_t bytes[ED448_POINT_BYTES], const ed448_point *p);

/* For public bytes. Returns whether they are the one encoding of a point, whose z is then 1. */
bool ed448_point_decode(ed448_point *p, const uint8_t bytes[ED448_POINT_BYTES]);

#endif
