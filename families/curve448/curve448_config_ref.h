/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Settings of the portable folders. */
#ifndef EC_CONFIG_H
#define EC_CONFIG_H

/* The stack to wipe: the deepest that an operation goes, with room for other compilers. */
#define XDH_STACK_BYTES 1472
#define EDDSA_STACK_BYTES 3328

#endif
