/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Without fresh noise an operation's outputs have no security, so they are cleared. */
#ifndef RLWE_REFUSE_H
#define RLWE_REFUSE_H

#include "pkm4_secrets.h"

static PKM4_OWN_FRAME int refuse(volatile uint8_t *out, size_t size) {
    while (size--) { /* memset would take more flash */
        *out++ = 0;
    }
    return -1;
}

#endif
