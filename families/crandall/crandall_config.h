/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Settings of the folders that have no workspace. */
#ifndef EC_CONFIG_H
#define EC_CONFIG_H

#define double_public CURVE(double_fused)

/* The stack to wipe: the deepest that an operation goes, with room for other compilers. */
#define XDH_STACK_BYTES (24 * FE_BYTES + 256)
#define EDDSA_STACK_BYTES 1792

#endif
