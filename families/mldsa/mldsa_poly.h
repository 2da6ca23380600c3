/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The ring of FIPS 204. Each processor has its own code for all but the inline functions.
 * Right shifts of negative numbers are taken to be arithmetic. */
#ifndef MLDSA_POLY_H
#define MLDSA_POLY_H

#include "mldsa_params.h"
#include "pkm4_secrets.h"

typedef struct {
    int32_t at[MLDSA_N];
} poly;

/* Samplers work in eights, and may run over. */
typedef struct {
    poly f;
    int32_t slack[8];
} roomy_poly;

/* a b / 2^32 mod q, with a magnitude of at most q / 2 + |a b| / 2^32. */
PKM4_INLINE int32_t product(int32_t a, int32_t b) {
    /* Modulo 2^32. If the compiler knew it, it would shift and add, which is slower. */
    const uint32_t q_inverse = pkm4_opaque(UINT32_C(58728449));
    int64_t wide = (int64_t)a * b;
    int64_t multiple = (int64_t)(int32_t)((uint32_t)wide * q_inverse) * MLDSA_Q;
    return (int32_t)(wide >> 32) - (int32_t)(multiple >> 32); /* their low words are equal */
}

PKM4_INLINE int32_t sign_mask(int32_t x) {
    return (int32_t)pkm4_opaque((uint32_t)(x >> 31));
}

PKM4_INLINE int32_t not_negative(int32_t x) {
    return x + (MLDSA_Q & sign_mask(x));
}

/* Takes magnitudes below q. */
void MLDSA(ntt)(poly *f);

/* Of transformed polynomials. A product carries a factor that only inverse_ntt takes out. */
void MLDSA(multiply)(poly *c, const poly *a, const poly *b);

/* f = A[row][column]. Eight words after f may be overwritten. */
void MLDSA(sample_entry)(poly *f, const uint8_t rho[32], unsigned row, unsigned column);

/* sum += A[row][column] f. Eight words after f must be readable. */
void MLDSA(add_matrix_product)(roomy_poly *sum, const poly *f, const uint8_t rho[32], unsigned row,
                               unsigned column);

/* Of a sum of up to L + 1 products. The magnitudes are at most about 3 q / 4, so a small result is
 * the integer itself. */
void MLDSA(inverse_ntt)(poly *f);

void MLDSA(unpack_small)(poly *f, const uint8_t *bytes);
void MLDSA(unpack_t0)(poly *f, const uint8_t *bytes);
void MLDSA(unpack_t1)(poly *f, const uint8_t *bytes); /* gives -2^13 t1 */
void MLDSA(unpack_z)(poly *f, const uint8_t *bytes);
void MLDSA(pack_fields)(const poly *f, uint8_t *bytes); /* f is eta - s already */
void MLDSA(pack_z)(const poly *f, uint8_t *bytes);

/* Power2Round of a + b, packed. */
void MLDSA(power2round)(const poly *a, const poly *b, uint8_t *t1, uint8_t *t0);

/* Decompose: w becomes its low part, and its high part is packed. */
void MLDSA(decompose)(poly *w, uint8_t *w1);

/* For f = a + 2^10 b with a and b of magnitudes below 2^9, these scales pick a or b. */
#define MLDSA_FIRST (INT32_C(1) << 22)
#define MLDSA_SECOND (INT32_C(1) << 12)

/* sum += the part of f that `scale` picks, or -= if that is negated. Returns how many coefficients
 * then have a magnitude above `most`. */
uint32_t MLDSA(add_checked)(poly *sum, const poly *f, int32_t scale, int32_t most);

#endif
