/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "ec_weierstrass.h"
#include DH_HEADER

#include "ec_keys_template.h"
