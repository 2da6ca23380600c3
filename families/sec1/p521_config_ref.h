/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Settings of the portable folder. */
#ifndef EC_CONFIG_H
#define EC_CONFIG_H

#define KEY_MULTIPLES 8

/* The stack to wipe: the deepest that an operation goes, with room for other compilers. */
#define KEY_STACK_BYTES 5376
#define SECRET_STACK_BYTES 5376
#define SIGN_STACK_BYTES 6656

#endif
