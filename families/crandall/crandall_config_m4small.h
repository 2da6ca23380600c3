/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Settings of the folders that are tuned for size. */
#ifndef EC_CONFIG_H
#define EC_CONFIG_H

#include "pkm4_small.h"

/* The stack to wipe: the deepest that an operation goes, with room for other compilers. */
#define XDH_STACK_BYTES 640
#define EDDSA_STACK_BYTES 1536

#endif
