/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "k571.h"

#include "k571_config.h"
#include "k571_group.h"

#define CURVE(name) k571_##name
#define FIELD_BYTES K571_BYTES
#define KEY_STACK_BYTES K571_STACK_BYTES
#define SECRET_STACK_BYTES K571_STACK_BYTES
#include "sec1_ecdh_template.h"
