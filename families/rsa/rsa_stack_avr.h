/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The stack to wipe: the deepest that an operation goes, with a little room for other compilers. */
#ifndef RSA_STACK_H
#define RSA_STACK_H

#include "rsa_avr.h"

enum {
    PUBLIC_STACK_BYTES = 8 * BYTES + 192,
    PRIVATE_STACK_BYTES = 17 * BYTES + 160,
};

/* Returns 1 if the static workspace is this call's, until it is released. */
#define claim_workspace() pkm4_try_lock(&RSA(workspace_lock))
#define release_workspace() pkm4_unlock(&RSA(workspace_lock))

#endif
