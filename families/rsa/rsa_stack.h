/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The stack to wipe: the deepest that an operation goes, with room for other compilers. */
#ifndef RSA_STACK_H
#define RSA_STACK_H

#include "rsa_numbers.h"

enum {
    PUBLIC_STACK_BYTES = 9 * BYTES + 640,
    PRIVATE_STACK_BYTES = 18 * BYTES + 768,
};

/* There is no other memory, so calls may overlap. */
#define claim_workspace() 1
#define release_workspace()

#endif
