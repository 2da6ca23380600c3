/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* For the folders that have no workspace, and square by multiplying. */
#ifndef CRANDALL_CONFIG_H
#define CRANDALL_CONFIG_H

#include "crandall_field.h"
#include "pkm4_secrets.h"

#define fe_sqr(c, a) fe_mul(c, a, a)

/* Calls may overlap. */
#define claim() 1

/* The deepest that an operation goes, with room for other compilers and flags. */
PKM4_INLINE void wipe(void) {
    pkm4_wipe(24 * FE_BYTES + 256);
}

#endif
