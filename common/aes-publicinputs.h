/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* AES with a look-up table: faster than aes.h, and only for keys and data that are public. */
#ifndef AES_PUBLICINPUTS_H
#define AES_PUBLICINPUTS_H

#include "aes.h"

#ifdef __cplusplus
extern "C" {
#endif

AES_FUNCTIONS(aes128, _publicinputs, 4 * 11)
AES_FUNCTIONS(aes192, _publicinputs, 4 * 13)
AES_FUNCTIONS(aes256, _publicinputs, 4 * 15)

#ifdef __cplusplus
}
#endif

#endif
