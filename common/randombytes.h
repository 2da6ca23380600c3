/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#ifndef RANDOMBYTES_H
#define RANDOMBYTES_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The symbol has PQClean's name, which some folders' assembly calls. */
#define randombytes PQCLEAN_randombytes

/* Fills out and returns 0. If yours fails and returns anything else, so does the operation that
 * called it. The harness's ends the run instead. */
int randombytes(uint8_t *out, size_t size);

#ifdef __cplusplus
}
#endif

#endif
