/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The wipe of pkm4_secrets.h, as this folder's settings want it. */
#ifndef CURVE448_WIPE_H
#define CURVE448_WIPE_H

#include "curve448_config.h"
#include "pkm4_secrets.h"

/* Ed448 calls pkm4_wipe itself, because SHAKE256 uses the FPU in any build that has one. */
#if CURVE448_MAY_USE_FPU
#define curve448_wipe pkm4_wipe
#else
#define curve448_wipe pkm4_wipe_without_fpu
#endif

/* To wipe straight after randombytes. What that leaves in registers and near the top of the stack
 * could otherwise end up in the next function's frame, above the area that it wipes. */
#define CURVE448_AFTER_RANDOMBYTES 256

#endif
