/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Inner products for speed: a whole row is made first, and its products are reduced once. */
#include "mlkem_kernels.h"

#include <string.h>

typedef struct {
    pkm4_lanes state;
    sampled_poly row[MLKEM_K];
} scratch;

/* sum = row . vector, or += if it `adds`. Entry j of the row has the nonce `first` + j `step`.
 * Unless `column` is NULL, the entries are also stored there, in an expanded key. */
static PKM4_OWN_FRAME void matrix_product(poly *sum, const poly *vector, const uint8_t *rho,
                                          unsigned first, unsigned step, int adds, uint8_t *column,
                                          scratch *w) {
    for (unsigned j = 0; j < MLKEM_K; j++) {
        sample_entry(&w->row[j], rho, first + j * step, &w->state);
        if (column) {
            memcpy(column + j * MLKEM_ROW_BYTES, &w->row[j].f, sizeof(poly));
        }
    }
    (adds ? MLKEM(add_inner_product) : MLKEM(inner_product))(sum, w->row, vector, MLKEM(gammas));
}

static PKM4_OWN_FRAME void key_product(poly *sum, const poly *vector, const uint8_t *key,
                                       scratch *w) {
    for (unsigned j = 0; j < MLKEM_K; j++) {
        MLKEM(decode)(&w->row[j].f, key + j * MLKEM_POLY_BYTES);
    }
    MLKEM(inner_product)(sum, w->row, vector, MLKEM(gammas));
}

PKM4_INLINE void expanded_product(poly *sum, const poly *vector, const uint8_t *row) {
    MLKEM(inner_product)(sum, row, vector, MLKEM(gammas));
}
