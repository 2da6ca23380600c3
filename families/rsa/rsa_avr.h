/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Montgomery arithmetic on the AVR. No branch or address depends on a number.
 *
 * The half functions are for numbers of HALF_BYTES, and the whole ones for numbers of BYTES. R is
 * 256 to that power, and a number may be anything below R. They use a static workspace, which
 * the caller locks, and which holds secrets until it is cleared. */
#ifndef RSA_AVR_H
#define RSA_AVR_H

#include "pkm4_lock.h"
#include "rsa_numbers.h"

/* x = t / R mod m, for an odd m with inverse m = -1 mod 256. t has twice the length, and is lost.
 */
void RSA(half_reduction)(void *x, void *t, const void *m, uint8_t inverse);
void RSA(whole_reduction)(void *x, void *t, const void *m, uint8_t inverse);

/* x = x y / R mod m, likewise, with t as room for twice the length. It squares if y is x. */
void RSA(half_product)(void *x, void *t, const void *m, uint8_t inverse, const void *y);
void RSA(whole_product)(void *x, void *t, const void *m, uint8_t inverse, const void *y);

/* out = table[index], by reading all sixteen numbers of HALF_BYTES. */
void RSA(choose)(void *out, const void *table, uint32_t index);

void RSA(workspace_clear)(void);
extern pkm4_lock RSA(workspace_lock);

#endif
