/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#ifndef P521_CONFIG_H
#define P521_CONFIG_H

#define FE521_LIMBS 18 /* see p521_field_neon.c */

/* The stack to wipe: the deepest that an operation goes, with room for other compilers. */
#define P521_KEY_STACK_BYTES 2048
#define P521_SECRET_STACK_BYTES 5632

#endif
