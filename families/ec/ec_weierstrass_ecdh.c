/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "ec_weierstrass.h"
#include DH_HEADER

typedef affine_point ecdh_point;
static const uint8_t order_bytes[] = ORDER_BYTES;

#include "ec_ecdh_template.h"
