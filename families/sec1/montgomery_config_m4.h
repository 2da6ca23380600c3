/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Settings of the folders of P-256 and P-384 that are tuned for speed. */
#ifndef EC_CONFIG_H
#define EC_CONFIG_H

#define FE_HAS_OWN_FORM
#define HAS_ODD_MULTIPLES
#define KEY_MULTIPLES 8
#define MOST_MULTIPLES KEY_MULTIPLES
#define double_public CURVE(double_fused)

/* The stack to wipe: the deepest that an operation goes, with room for other compilers. */
#define KEY_STACK_BYTES (28 * FE_BYTES + 256)
#define SECRET_STACK_BYTES (28 * FE_BYTES + 256)
#define SIGN_STACK_BYTES (48 * FE_BYTES + 384)

#endif
