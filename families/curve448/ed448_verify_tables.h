/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#ifndef ED448_VERIFY_TABLES_H
#define ED448_VERIFY_TABLES_H

#include "curve448_edwards.h"
#include "ed448_split.h"

#define ED448_BASE_MULTIPLES 32

/* [1]Q, [3]Q, [5]Q and so on, for Q the image of B and then of [2^ED448_HALF_BITS]B. */
extern const curve448_addend ed448_base_multiples[2][ED448_BASE_MULTIPLES];

#endif
