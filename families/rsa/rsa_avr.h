/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Montgomery arithmetic on the AVR. No branch or address depends on a number.
 *
 * The half functions are for numbers of HALF_BYTES, and the whole ones for numbers of BYTES. R is
 * 256 to that power, and a number may be anything below R. They use a static workspace, so calls
 * must not overlap, and it holds secrets until it is cleared. */
#ifndef RSA_AVR_H
#define RSA_AVR_H

#include "rsa_numbers.h"

/* t = x y or x^2, of twice the length. t overlaps neither. */
void RSA(half_multiply)(void *t, const void *x, const void *y);
void RSA(half_square)(void *t, const void *x);
void RSA(whole_multiply)(void *t, const void *x, const void *y);
void RSA(whole_square)(void *t, const void *x);

/* x = t / R mod m, for an odd m with inverse m = -1 mod 256. It overwrites t. */
void RSA(half_reduction)(void *x, void *t, const void *m, uint8_t inverse);
void RSA(whole_reduction)(void *x, void *t, const void *m, uint8_t inverse);

/* x = x y / R mod m, likewise. It squares if y is x. */
void RSA(half_product)(void *x, const void *y, const void *m, uint8_t inverse);
void RSA(whole_product)(void *x, const void *y, const void *m, uint8_t inverse);

/* out = table[index], by reading all sixteen numbers of HALF_BYTES. */
void RSA(choose)(void *out, const void *table, uint32_t index);

void RSA(workspace_clear)(void);

#endif
