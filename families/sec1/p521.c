/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "p521.h"

#include "p521_config.h"
#include "p521_group.h"

#define CURVE(name) p521_##name
#define FIELD_BYTES P521_BYTES
#define KEY_STACK_BYTES P521_KEY_STACK_BYTES
#define SECRET_STACK_BYTES P521_SECRET_STACK_BYTES
#include "sec1_ecdh_template.h"
