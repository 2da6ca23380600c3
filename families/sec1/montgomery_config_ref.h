/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Settings of the portable folders of P-256 and P-384. */
#ifndef EC_CONFIG_H
#define EC_CONFIG_H

#define FE_HAS_OWN_FORM
#define KEY_MULTIPLES 8

/* The stack to wipe: the deepest that an operation goes, with room for other compilers. */
#define KEY_STACK_BYTES (72 * FE_BYTES + 640)
#define SECRET_STACK_BYTES (72 * FE_BYTES + 640)
#define SIGN_STACK_BYTES (92 * FE_BYTES + 768)

#endif
