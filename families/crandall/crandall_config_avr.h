/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Settings of the AVR's folders, whose assembly has a static workspace. */
#ifndef EC_CONFIG_H
#define EC_CONFIG_H

#include "pkm4_small.h"

#include "ec_curve.h"
#include "pkm4_lock.h"

void CURVE(workspace_clear)(void);
extern pkm4_lock CURVE(workspace_lock);

#define ec_claim() pkm4_try_lock(&CURVE(workspace_lock))
#define ec_wipe(bytes) \
    (CURVE(workspace_clear)(), pkm4_unlock(&CURVE(workspace_lock)), pkm4_wipe(bytes))

/* The stack to wipe: the deepest that an operation goes, with room for other compilers. */
#define XDH_STACK_BYTES (12 * FE_BYTES + 128)

#endif
