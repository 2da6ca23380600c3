/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The matrix and the transform of s2 are made once. A product of the challenge with a small
 * polynomial needs only ten bits, so two of those share each transform. */
#include "mldsa_attempts.h"
#include "pkm4_lanes.h"

#include <string.h>

uint64_t MLDSA(sample_lanes)(int32_t *out, const int32_t *end, const uint64_t *lanes,
                             const uint64_t *last);
void MLDSA(inner_product)(poly *c, const poly *a, const poly *b);

typedef struct {
    poly matrix[MLDSA_K][MLDSA_L]; /* its sampler runs over into what follows */
    poly pairs[MLDSA_KEPT_PAIRS];  /* of s2, and then of s1 */
    union {
        struct {
            poly earlier_rows[MLDSA_K - 1], y[MLDSA_L]; /* the last row of w replaces y[0] */
        };
        struct {
            poly w[MLDSA_K], c, product;
            union {
                poly z;
                shake256incctx hash;
            };
        };
    };
    uint8_t w1[MLDSA_K][MLDSA_W1_BYTES];
    uint8_t packed[MLDSA_L][MLDSA_Z_BYTES]; /* y, which becomes z */
} work;

static PKM4_OWN_FRAME void sample_entry(poly *f, const uint8_t rho[32], unsigned row,
                                        unsigned column) {
    pkm4_lanes state;
    pkm4_lanes_start(&state, SHAKE128_LANES, rho, 4, 256 * row + column, 2);
    for (int32_t *next = f->at, *end = next + MLDSA_N; next < end;) {
        pkm4_lanes_next(&state);
        next = (int32_t *)(uintptr_t)MLDSA(sample_lanes)(next, end, state.lane,
                                                         state.lane + SHAKE128_LANES);
    }
}

/* The transform of one small polynomial and, unless that is the last, the next. */
static PKM4_OWN_FRAME void transform_pair(poly *pair, const uint8_t *bytes, bool is_last,
                                          poly *scratch) {
    MLDSA(unpack_small)(pair, bytes);
    if (!is_last) {
        MLDSA(unpack_small)(scratch, bytes + MLDSA_SMALL_BYTES);
#pragma GCC unroll 8
        for (unsigned k = 0; k < MLDSA_N; k++) {
            pair->at[k] += scratch->at[k] * (MLDSA_FIRST / MLDSA_SECOND);
        }
    }
    MLDSA(ntt)(pair);
}

static int32_t part_of_pair(unsigned index) {
    return index % 2 ? MLDSA_SECOND : MLDSA_FIRST;
}

static void prepare(work *w, const signing *s) {
    for (unsigned i = 0; i < MLDSA_K; i++) {
        for (unsigned j = 0; j < MLDSA_L; j++) {
            sample_entry(&w->matrix[i][j], s->rho, i, j);
        }
    }
    for (unsigned i = 0; i < MLDSA_K; i += 2) {
        transform_pair(&w->pairs[i / 2], s->sk + MLDSA_SK_S2(i), false, &w->z);
    }
    for (unsigned j = 0; MLDSA_K + j < 2 * MLDSA_KEPT_PAIRS; j += 2) {
        transform_pair(&w->pairs[(MLDSA_K + j) / 2], s->sk + MLDSA_SK_S1(j), false, &w->z);
    }
}

static void commit(work *w, signing *s) {
    for (unsigned j = 0; j < MLDSA_L; j++) {
        MLDSA(draw_mask)(w->packed[j], s, j);
        MLDSA(unpack_z)(&w->y[j], w->packed[j]);
        MLDSA(ntt)(&w->y[j]);
    }
    for (unsigned i = 0; i < MLDSA_K; i++) {
        MLDSA(inner_product)(&w->w[i], w->matrix[i], w->y);
        MLDSA(inverse_ntt)(&w->w[i]);
        MLDSA(decompose)(&w->w[i], w->w1[i]);
    }
    shake256_inc_init(&w->hash);
    shake256_inc_absorb(&w->hash, s->mu, 64);
    shake256_inc_absorb(&w->hash, (const uint8_t *)w->w1, sizeof w->w1);
    MLDSA(finish_commitment)(&w->c, s, &w->hash);
}

/* r0 comes first, since it rejects more often. Few attempts get further, so t0 and most of s1 are
 * not kept. */
static bool respond(work *w, signing *s) {
    for (unsigned i = 0; i < MLDSA_K; i++) {
        if (i % 2 == 0) {
            times_challenge(&w->product, &w->c, &w->pairs[i / 2]);
        }
        if (is_rejected(&w->w[i], &w->product, -part_of_pair(i), MLDSA_MOST_R0)) {
            return false;
        }
    }
    for (unsigned j = 0; j < MLDSA_L; j++) {
        if (j % 2 == 0 && MLDSA_K + j < 2 * MLDSA_KEPT_PAIRS) {
            times_challenge(&w->product, &w->c, &w->pairs[(MLDSA_K + j) / 2]);
        } else if (j % 2 == 0) {
            transform_pair(&w->product, s->sk + MLDSA_SK_S1(j), j == MLDSA_L - 1, &w->z);
            times_challenge(&w->product, &w->c, &w->product);
        }
        MLDSA(unpack_z)(&w->z, w->packed[j]);
        if (is_rejected(&w->z, &w->product, part_of_pair(j), MLDSA_MOST_Z)) {
            return false;
        }
        MLDSA(pack_z)(&w->z, w->packed[j]);
    }
    uint32_t hints = 0;
    for (unsigned i = 0; i < MLDSA_K; i++) {
        MLDSA(unpack_t0)(&w->product, s->sk + MLDSA_SK_T0(i));
        MLDSA(ntt)(&w->product);
        times_challenge(&w->product, &w->c, &w->product);
        hints += MLDSA(make_hints)(s->hints[i], &w->w[i], &w->product, w->w1[i]);
    }
    return !is_above(hints, MLDSA_OMEGA);
}

PKM4_OWN_FRAME bool MLDSA(run_attempts)(signing *s, uint8_t z[MLDSA_L * MLDSA_Z_BYTES]) {
    work w;
    prepare(&w, s);
    for (s->attempt = 0; s->attempt < MOST_ATTEMPTS; s->attempt++) {
        commit(&w, s);
        if (respond(&w, s)) {
            memcpy(z, w.packed, sizeof w.packed);
            return true;
        }
    }
    return false;
}
