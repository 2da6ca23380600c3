/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Settings of the folders that are tuned for size. */
#ifndef CURVE448_CONFIG_H
#define CURVE448_CONFIG_H

#define CURVE448_MAY_USE_FPU 0

/* The C takes little of the time, so it is compiled for size where the rest of a firmware is not.
 */
#if defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) && !defined(__clang__)
#pragma GCC optimize("Os")
#endif

#define CURVE448_COMBS 3
#define CURVE448_TEETH 4
#define CURVE448_SPACING 38

/* The stack to wipe: the deepest that an operation goes, with room for other compilers and flags.
 */
#define X448_STACK_BYTES 960
#define ED448_STACK_BYTES 1664

#endif
