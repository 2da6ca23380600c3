/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* What each processor has its own code for. No branch or address depends on a number.
 *
 * With W = 2^32, a modulus m has n words, and R = W^(n + 2). A *lazy* number has n + 1 words, and
 * may hold anything. The steps take the modulus as an f of n words for which f W = 1 mod m. It must
 * be at most (W - 1) W^(n - 1), or a result might not fit. The least such f always is. */
#ifndef RSA_KERNELS_H
#define RSA_KERNELS_H

#include "rsa_numbers.h"

enum { WINDOW_BITS = 4, WINDOW_ENTRIES = 1 << WINDOW_BITS };

/* x = x^2 / R that many times, and then x = x y / R, for lazy x and y. y may be x only if there is
 * no squaring. One function is for n = HALF_WORDS, and the other for n = WORDS. */
void RSA(half_step)(uint32_t *x, const uint32_t *y, const uint32_t *f, unsigned squarings);
void RSA(whole_step)(uint32_t *x, const uint32_t *y, const uint32_t *f, unsigned squarings);

/* r = f r + g b + c, for a multiple of four words. Returns the next word. b may be r. */
uint32_t RSA(combine)(uint32_t *r, uint32_t f, const uint32_t *b, uint32_t g, unsigned words,
                      uint32_t c);

/* t += a b modulo W^words, for a multiple of four words. t overlaps neither. */
void RSA(add_product)(uint32_t *t, const uint32_t a[4], const uint32_t *b, unsigned words);

/* out = table[index], by reading all WINDOW_ENTRIES lazy numbers of HALF_WORDS. */
void RSA(look_up)(uint32_t *out, const uint32_t *table, uint32_t index);

#endif
