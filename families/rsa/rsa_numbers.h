/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Long numbers: rows of words, lowest first. No branch or address depends on one. */
#ifndef RSA_NUMBERS_H
#define RSA_NUMBERS_H

#include "rsa_params.h"

enum { WORDS = RSA_BITS / 32, BYTES = 4 * WORDS, HALF_WORDS = WORDS / 2, HALF_BYTES = BYTES / 2 };

/* Big-endian. */
void RSA(decode)(uint32_t *x, const uint8_t *bytes, unsigned words);
void RSA(encode)(uint8_t *bytes, const uint32_t *x, unsigned words);

/* c = a - b, modulo 2^(32 words). Returns 1 if a < b. c may be a or b. */
uint32_t RSA(subtract)(uint32_t *c, const uint32_t *a, const uint32_t *b, unsigned words);

/* c += a b, where all three have HALF_WORDS, and c has room for twice as many. */
void RSA(multiply_add)(uint32_t *c, const uint32_t *a, const uint32_t *b);

/* 1 / odd modulo 2^32. */
uint32_t RSA(word_inverse)(uint32_t odd);

/* 1 if the bytes differ anywhere, else 0. */
uint32_t RSA(differ)(const void *a, const void *b, size_t size);

#endif
