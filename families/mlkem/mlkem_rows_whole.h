/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Inner products for speed: a whole row is made first, and its products are reduced once. */
#include "mlkem_kernels.h"
#include "pkm4_lanes.h"

typedef struct {
    pkm4_lanes state;
    sampled_poly row[MLKEM_K];
} scratch;

/* sum = row . vector, or += if it `adds`. Entry j of the row has the nonce `first` + j `step`. */
static PKM4_OWN_FRAME void matrix_product(poly *sum, const poly *vector, const uint8_t *rho,
                                          unsigned first, unsigned step, int adds, scratch *w) {
    for (unsigned j = 0; j < MLKEM_K; j++) {
        int16_t *out = w->row[j].f.at, *end = out + MLKEM_N;
        pkm4_lanes_start(&w->state, SHAKE128_LANES, rho, 4, first + j * step, 2);
        while (out < end) {
            pkm4_lanes_next(&w->state);
            out = (int16_t *)(uintptr_t)MLKEM(sample_lanes)(out, end, w->state.lane,
                                                            w->state.lane + SHAKE128_LANES);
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
