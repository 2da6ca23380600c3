/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The NEON kernels, and their numbers in limbs of 28 bits. R is 2^(28 limbs), and over four times
 * the modulus. A number is below twice the modulus. No branch or address depends on one. */
#ifndef RSA_NEON_H
#define RSA_NEON_H

#include "rsa_numbers.h"

#include <arm_neon.h>

enum {
    LIMB_BITS = 28,
    HALF_LIMBS = (RSA_BITS / 2 + 2 + LIMB_BITS - 1) / LIMB_BITS,
    LIMBS = 2 * ((RSA_BITS + 2 + 2 * LIMB_BITS - 1) / (2 * LIMB_BITS)),
};

/* Two numbers, one in each lane. For two moduli, the limb after the last is -1 / m modulo 2^32. */
typedef union {
    uint32_t limb[HALF_LIMBS + 1][2];
    uint32x4_t vector[(HALF_LIMBS + 1) / 2];
} pair;
_Static_assert(HALF_LIMBS % 2, "the vectors cover the limbs");

/* x = x y / R, or x^2 / R if y has the doubled limbs of x. */
void RSA(multiply_pair)(pair *x, const pair *y, const pair *m, pair *scratch);
void RSA(square_pair)(pair *x, const pair *y, const pair *m, pair *scratch);

/* One number between two zeros. After it comes -1 / m for the modulus, and for the factor of a
 * square, each limb of x beside twice the next. */
typedef struct {
    uint32_t before, limb[LIMBS], after, more[2 * LIMBS];
} padded;

/* The same. y and m point to the limbs of such numbers. */
void RSA(multiply_whole)(uint32_t *x, const uint32_t *y, const uint32_t *m, uint32_t *scratch);
void RSA(square_whole)(uint32_t *x, const uint32_t *y, const uint32_t *m, uint32_t *scratch);

#endif
