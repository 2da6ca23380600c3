/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Settings of the folders that are tuned for speed. */
#ifndef CURVE448_CONFIG_H
#define CURVE448_CONFIG_H

#define CURVE448_MAY_USE_FPU 1

#define CURVE448_COMBS 6
#define CURVE448_TEETH 5
#define CURVE448_SPACING 15

/* The stack to wipe: the deepest that an operation goes, with room for other compilers and flags.
 */
#define X448_STACK_BYTES 1472
#define ED448_STACK_BYTES 2304

#endif
