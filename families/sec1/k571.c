/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "k571.h"

#include "k571_config.h"
#include "k571_group.h"

#define CURVE(name) k571_##name
#define FE_BYTES K571_BYTES
#define POINT_BYTES K571_POINT_BYTES
#define KEY_STACK_BYTES K571_STACK_BYTES
#define SECRET_STACK_BYTES K571_STACK_BYTES

typedef k571_affine affine_point;
static const uint8_t *const order_bytes = k571_order;

#include "ec_ecdh_template.h"
#include "ec_keys_template.h"
