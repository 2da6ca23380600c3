/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Settings of the NEON folder. */
#ifndef EC_CONFIG_H
#define EC_CONFIG_H

/* See p521_field_neon.c. */
#define FE_HAS_OWN_FORM
#define FE_LIMBS 18

/* The stack to wipe: the deepest that an operation goes, with room for other compilers. */
#define KEY_STACK_BYTES 2048
#define SECRET_STACK_BYTES 5632

#endif
