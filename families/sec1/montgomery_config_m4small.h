/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Settings of the folders of P-256 that are tuned for size. */
#ifndef EC_CONFIG_H
#define EC_CONFIG_H

#include "pkm4_small.h"

#define FE_HAS_OWN_FORM
#define HAS_ODD_MULTIPLES
#define KEY_MULTIPLES 8
#define MOST_MULTIPLES KEY_MULTIPLES

/* The stack to wipe: the deepest that an operation goes, with room for other compilers. */
#define KEY_STACK_BYTES 1152
#define SECRET_STACK_BYTES 1152
#define SIGN_STACK_BYTES 1920

#endif
