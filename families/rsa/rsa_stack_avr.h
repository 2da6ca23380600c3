/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The stack to wipe: the deepest that an operation goes, with a little room for other compilers. */
#ifndef RSA_STACK_H
#define RSA_STACK_H

#include "rsa_numbers.h"

enum {
    PUBLIC_STACK_BYTES = 7 * BYTES + 192,
    PRIVATE_STACK_BYTES = 17 * BYTES + 144,
};

#endif
