/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Settings of the Cortex-M4's folder. */
#ifndef EC_CONFIG_H
#define EC_CONFIG_H

#define HAS_ODD_MULTIPLES
#define KEY_MULTIPLES 16

/* The stack to wipe: the deepest that an operation goes, with room for other compilers. */
#define KEY_STACK_BYTES 2048
#define SECRET_STACK_BYTES 5120
#define SIGN_STACK_BYTES 3328

#endif
