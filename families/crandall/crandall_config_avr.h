/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* For the AVR's assembly, which squares, and has a static workspace. */
#ifndef CRANDALL_CONFIG_H
#define CRANDALL_CONFIG_H

#include "crandall_field.h"
#include "pkm4_lock.h"

#define fe_sqr CURVE(fe_sqr)

void fe_sqr(fe *c, const fe *a);
void CURVE(workspace_clear)(void);
extern pkm4_lock CURVE(workspace_lock);

/* Returns 1 if the workspace is this call's, until it wipes. */
#define claim() pkm4_try_lock(&CURVE(workspace_lock))

/* The deepest that an operation goes, with a little room for other compilers and flags. */
PKM4_INLINE void wipe(void) {
    CURVE(workspace_clear)();
    pkm4_unlock(&CURVE(workspace_lock));
    pkm4_wipe(12 * FE_BYTES + 128);
}

#endif
