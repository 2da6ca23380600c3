/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Inner products for little stack: a quarter of one polynomial is made at a time. */
#include "mlkem_kernels.h"

#include <string.h>

typedef struct {
    pkm4_lanes state;
    int16_t piece[PIECE + SLACK];
} scratch;

/* sum = row . vector, or += if it `adds`. Entry j of the row has the nonce `first` + j `step`.
 * Unless `column` is NULL, the entries are also stored there, in an expanded key. */
PKM4_INLINE void matrix_product(poly *sum, const poly *vector, const uint8_t *rho, unsigned first,
                                unsigned step, int adds, uint8_t *column, scratch *w) {
    const uint64_t *last = w->state.lane + SHAKE128_LANES;
    if (!adds) {
        memset(sum, 0, sizeof *sum);
    }
    for (unsigned j = 0; j < MLKEM_K; j++) {
        const uint64_t *lanes = last;
        int16_t *out = w->piece;
        pkm4_lanes_start(&w->state, SHAKE128_LANES, rho, 4, first + j * step, 2);
        for (unsigned at = 0; at < MLKEM_N; at += PIECE, out -= PIECE) {
            while (out < w->piece + PIECE) {
                if (lanes == last) {
                    pkm4_lanes_next(&w->state);
                    lanes = w->state.lane;
                }
                uint64_t next = MLKEM(sample_lanes)(out, w->piece + PIECE, lanes, last);
                out = (int16_t *)(uintptr_t)next, lanes = (const uint64_t *)(uintptr_t)(next >> 32);
            }
            if (column) {
                memcpy(column + j * MLKEM_ROW_BYTES + 2 * at, w->piece, 2 * PIECE);
            }
            MLKEM(add_piece)(sum->at + at, w->piece, vector[j].at + at, MLKEM(gammas) + at / 4);
            __builtin_memcpy(w->piece, w->piece + PIECE, SLACK * sizeof *out);
        }
    }
}

/* The sum's own room holds each polynomial of the key, so the products gather in vector[0]. */
PKM4_INLINE void key_product(poly *sum, poly *vector, const uint8_t *key, scratch *w) {
    for (unsigned j = 0; j < MLKEM_K; j++) {
        MLKEM(decode)(sum, key + j * MLKEM_POLY_BYTES);
        for (unsigned at = 0; at < MLKEM_N; at += PIECE) {
            const int16_t *factor = vector[j].at + at;
            if (j == 0) {
                factor = memcpy(w->piece, factor, PIECE * sizeof *factor);
                memset(vector->at + at, 0, PIECE * sizeof *factor);
            }
            MLKEM(add_piece)(vector->at + at, sum->at + at, factor, MLKEM(gammas) + at / 4);
        }
    }
    *sum = *vector;
}

PKM4_INLINE void expanded_product(poly *sum, const poly *vector, const uint8_t *row) {
    memset(sum, 0, sizeof *sum);
    for (unsigned j = 0; j < MLKEM_K; j++, row += MLKEM_ENTRY_BYTES) {
        for (unsigned at = 0; at < MLKEM_N; at += PIECE) {
            MLKEM(add_piece)(sum->at + at, row + 2 * at, vector[j].at + at, MLKEM(gammas) + at / 4);
        }
    }
}
