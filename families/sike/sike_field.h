/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Fp and Fp2 = Fp(i) for p = 2^eA 3^eB - 1. SIKE is broken: this code is a benchmark.
 *
 * An element x is held as a number that is x R mod p, with R = 2^(32 SIKE_WORDS). Sums are left
 * unreduced, so each number has a bound, which comments give as a multiple of p: [6] is "below 6p".
 * The bound of an element of Fp2 holds for both of its parts.
 *
 * Any output may be the same object as any input. No branch or address depends on an element. */
#ifndef SIKE_FIELD_H
#define SIKE_FIELD_H

#include <stdint.h>

#include "sike_params.h"

typedef struct {
    uint32_t word[SIKE_WORDS];
} fp;

typedef struct {
    fp re, im;
} fp2;

/* An element of Fp2 in a form that makes products with it quicker. Making it pays from the third
 * product on. What it holds is up to the kernels. */
typedef struct {
    fp part[6];
} fp2_factor;

extern const fp sike_p, sike_r_squared; /* as plain numbers */
extern const fp2 sike_zero, sike_one;   /* [1] */

/* The formulas use short names, and the linker sees long ones. */
#define fp_mul sike_fp_mul
#define fp_sqr sike_fp_sqr
#define fp_add sike_fp_add
#define fp_sub sike_fp_sub
#define fp_reduce sike_fp_reduce
#define fp_swap sike_fp_swap
#define fp2_mul sike_fp2_mul
#define fp2_sqr sike_fp2_sqr
#define fp2_prepare sike_fp2_prepare
#define fp2_mul_by sike_fp2_mul_by
#define fp2_add sike_fp2_add
#define fp2_sub sike_fp2_sub
#define fp2_add_sub sike_fp2_add_sub
#define fp_from_integer sike_fp_from_integer
#define fp_to_integer sike_fp_to_integer
#define fp_invert sike_fp_invert
#define fp2_swap sike_fp2_swap
#define fp2_from_word sike_fp2_from_word
#define fp2_invert sike_fp2_invert
#define fp2_decode sike_fp2_decode
#define fp2_encode sike_fp2_encode

/* ---- The kernels: generated assembly in m4 and m4small, sike_field_portable.c in ref */

/* Inputs [12], output [2]. fp_mul also takes any a and b whose product is below R p. */
void fp_mul(fp *c, const fp *a, const fp *b);
void fp_sqr(fp *c, const fp *a);
void fp2_mul(fp2 *c, const fp2 *a, const fp2 *b);
void fp2_sqr(fp2 *c, const fp2 *a);

/* The same product, for a b that has been made a factor. */
void fp2_prepare(fp2_factor *factor, const fp2 *b);
void fp2_mul_by(fp2 *c, const fp2 *a, const fp2_factor *factor);

/* The bounds add up, and must stay below R, which is over 1000p. */
void fp_add(fp *c, const fp *a, const fp *b);
void fp2_add(fp2 *c, const fp2 *a, const fp2 *b);

/* b [4]. The output's bound is 4 more than a's. */
void fp_sub(fp *c, const fp *a, const fp *b);
void fp2_sub(fp2 *c, const fp2 *a, const fp2 *b);

/* Both of the above in one pass, with their bounds. The outputs are two objects. */
void fp2_add_sub(fp2 *sum, fp2 *difference, const fp2 *a, const fp2 *b);

/* Input [2], output [1]. */
void fp_reduce(fp *c, const fp *a);

/* Exchanges a and b if the secret bit is 1, and not if it is 0. */
void fp_swap(fp *a, fp *b, uint32_t bit);

/* ---- Built on them, in sike_field.c. Inputs are [12] and outputs [2] unless stated. */

/* Into and out of Montgomery form. Any integer may go in; the one that comes out is below p. */
void fp_from_integer(fp *c, const fp *integer);
void fp_to_integer(fp *integer, const fp *a);
void fp2_from_word(fp2 *c, uint32_t integer);

/* 1 / 0 = 0. */
void fp_invert(fp *c, const fp *a);
void fp2_invert(fp2 *c, const fp2 *a);

void fp2_swap(fp2 *a, fp2 *b, uint32_t bit);

/* The real part and then the imaginary one, little-endian. A part that is p or more is reduced. */
#define SIKE_FP2_BYTES (2 * SIKE_FP_BYTES)
void fp2_decode(fp2 *c, const uint8_t bytes[SIKE_FP2_BYTES]);
void fp2_encode(uint8_t bytes[SIKE_FP2_BYTES], const fp2 *a);

#endif
