/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Arithmetic modulo L, the order of Ed448's base point. No branch or address depends on a scalar.
 */
#ifndef ED448_SCALAR_H
#define ED448_SCALAR_H

#include <stddef.h>
#include <stdint.h>

enum { ED448_SCALAR_WORDS = 14, ED448_SCALAR_BYTES = 57 };

/* The lowest word comes first. Every function gives one below L. */
typedef struct {
    uint32_t word[ED448_SCALAR_WORDS];
} ed448_scalar;

/* Reduces a little-endian number of at most 2 ED448_SCALAR_BYTES. */
void ed448_scalar_decode(ed448_scalar *s, const uint8_t *bytes, size_t size);
void ed448_scalar_encode(uint8_t bytes[ED448_SCALAR_BYTES], const ed448_scalar *s);

/* s = a b + c, for any words. s may be any of them. */
void ed448_scalar_mul_add(ed448_scalar *s, const ed448_scalar *a, const ed448_scalar *b,
                          const ed448_scalar *c);

#endif
