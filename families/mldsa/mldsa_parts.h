/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* What key generation, signing and verification share. */
#ifndef MLDSA_PARTS_H
#define MLDSA_PARTS_H

#include "crypto_declassify.h"
#include "fips202.h"
#include "mldsa_config.h"
#include "mldsa_poly.h"

#include <stdbool.h>
#include <string.h>

/* The room for one row of A times a vector. Where the folder keeps vectors, it has a slot for each
 * of their polynomials and for one more. Elsewhere they take turns, and are made for every row. */
typedef union {
    roomy_poly sum;
    shake256incctx hash; /* between rows */
    struct {
        /* A slot that is made anew for each product may take what the sampler runs over. */
        int32_t before_slots[MLDSA_KEEPS_VECTORS ? sizeof(roomy_poly) / 4 : MLDSA_N];
        poly slots[MLDSA_KEEPS_VECTORS ? MLDSA_L + 1 : 1];
    };
} row_work;

static inline poly *slot(row_work *w, unsigned index) {
    return &w->slots[MLDSA_KEEPS_VECTORS ? index : 0];
}

/* Whether the slots must be filled for that row. */
static inline bool is_missing(unsigned row) {
    return row == 0 || !MLDSA_KEEPS_VECTORS;
}

/* Whether a secret word is zero. The answer is made public. */
static inline bool is_zero(uint32_t word) {
    uint32_t verdict = (word | -word) >> 31;
    crypto_declassify(&verdict, sizeof verdict);
    return !verdict;
}

/* A secret key begins with rho, which is public. */
static inline void copy_rho(uint8_t rho[32], const uint8_t *sk) {
    memcpy(rho, sk, 32);
    crypto_declassify(rho, 32);
}

/* sum += f times a polynomial of an expanded key. */
void MLDSA(add_stored_product)(poly *sum, const poly *f, const uint8_t *stored);

/* sum += A[row][column] f. The entry is sampled, unless there is a stored matrix. */
PKM4_INLINE void add_entry_product(roomy_poly *sum, const poly *f, const uint8_t rho[32],
                                   const uint8_t *matrix, unsigned row, unsigned column) {
    if (matrix) {
        MLDSA(add_stored_product)(&sum->f, f, matrix + (row * MLDSA_L + column) * sizeof(poly));
    } else {
        MLDSA(add_matrix_product)(sum, f, rho, row, column);
    }
}

typedef struct {
    row_work row;
    shake256incctx hash;
    uint8_t t1[MLDSA_T1_BYTES], t0[MLDSA_T0_BYTES];
} key_work;

#define MLDSA_CHECK_STACK (MLDSA_KEYPAIR_STACK + sizeof(key_work) - sizeof(row_work))

/* The checks of a secret key: that s1 and s2 are small, and that with rho they give its t0 and tr.
 * The matrix may be NULL. */
bool MLDSA(is_in_range)(const uint8_t *sk);
bool MLDSA(is_consistent)(key_work *w, const uint8_t *sk, const uint8_t rho[32],
                          const uint8_t *matrix);

void MLDSA(hash_key)(uint8_t tr[64], shake256incctx *scratch, const uint8_t *pk);

/* mu = H(tr, 0, the context's length, the context, the message). mu holds tr on entry. */
void MLDSA(hash_message)(uint8_t mu[64], shake256incctx *scratch, const uint8_t *message,
                         size_t size, const uint8_t *context, size_t context_size);

/* The transform of SampleInBall. The seed is public. */
void MLDSA(challenge)(poly *c, const uint8_t seed[MLDSA_HASH_BYTES], shake256incctx *scratch);

/* One field of a packed w1. */
static inline unsigned w1_field(const uint8_t *w1, unsigned k) {
    unsigned at = k * MLDSA_W1_BITS, last = at + MLDSA_W1_BITS - 1;
    return (w1[at / 8] | (unsigned)w1[last / 8] << 8) >> at % 8 & ((1 << MLDSA_W1_BITS) - 1);
}

#endif
