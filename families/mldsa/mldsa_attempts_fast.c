/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The matrix and the transforms of s1 and s2 are made once. A product of the challenge with a small
 * polynomial needs only ten bits, so two of those share each transform. */
#include "mldsa_attempts.h"
#include "pkm4_lanes.h"

uint64_t MLDSA(sample_lanes)(int32_t *out, const int32_t *end, const uint64_t *lanes,
                             const uint64_t *last);
void MLDSA(inner_product)(poly *c, const poly *a, const poly *b);

/* Those of s2 come first, since they reject more often. */
enum { SMALL = MLDSA_K + MLDSA_L, PAIRS = (SMALL + 1) / 2 };

typedef struct {
    poly matrix[MLDSA_K][MLDSA_L]; /* its sampler runs over into what follows */
    poly w[MLDSA_K], pairs[PAIRS];
    union {
        poly y[MLDSA_L];
        struct {
            poly c, product, z;
            shake256incctx hash;
        };
    };
    uint8_t w1[MLDSA_K][MLDSA_W1_BYTES];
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

static const uint8_t *small_bytes(const signing *s, unsigned index) {
    return s->sk + (index < MLDSA_K ? MLDSA_SK_S2(index) : MLDSA_SK_S1(index - MLDSA_K));
}

static void prepare(work *w, const signing *s) {
    for (unsigned i = 0; i < MLDSA_K; i++) {
        for (unsigned j = 0; j < MLDSA_L; j++) {
            sample_entry(&w->matrix[i][j], s->rho, i, j);
        }
    }
    for (unsigned k = 0; k < SMALL; k += 2) {
        poly *pair = &w->pairs[k / 2];
        MLDSA(unpack_small)(pair, small_bytes(s, k));
        if (k + 1 < SMALL) {
            MLDSA(unpack_small)(&w->z, small_bytes(s, k + 1));
#pragma GCC unroll 8
            for (unsigned at = 0; at < MLDSA_N; at++) {
                pair->at[at] += w->z.at[at] * (MLDSA_FIRST / MLDSA_SECOND);
            }
        }
        MLDSA(ntt)(pair);
    }
}

static void commit(work *w, const signing *s) {
    for (unsigned j = 0; j < MLDSA_L; j++) {
        MLDSA(unpack_z)(&w->y[j], s->signature + MLDSA_SIG_Z(j));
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
    shake256_inc_finalize(&w->hash);
    shake256_inc_squeeze(s->signature, MLDSA_HASH_BYTES, &w->hash);
    crypto_declassify(s->signature, MLDSA_HASH_BYTES);
    MLDSA(challenge)(&w->c, s->signature, &w->hash);
}

static bool respond(work *w, signing *s) {
    for (unsigned k = 0; k < SMALL; k++) {
        int32_t scale = k % 2 ? MLDSA_SECOND : MLDSA_FIRST;
        if (k % 2 == 0) {
            times_challenge(&w->product, &w->c, &w->pairs[k / 2]);
        }
        if (k < MLDSA_K) {
            if (is_above(MLDSA(add_checked)(&w->w[k], &w->product, -scale, MLDSA_MOST_R0), 0)) {
                return false;
            }
        } else {
            uint8_t *bytes = s->signature + MLDSA_SIG_Z(k - MLDSA_K);
            MLDSA(unpack_z)(&w->z, bytes);
            if (is_above(MLDSA(add_checked)(&w->z, &w->product, scale, MLDSA_MOST_Z), 0)) {
                return false;
            }
            MLDSA(pack_z)(&w->z, bytes);
        }
    }
    uint32_t hints = 0;
    for (unsigned i = 0; i < MLDSA_K; i++) { /* seldom more than once, so t0 is not kept */
        MLDSA(unpack_t0)(&w->product, s->sk + MLDSA_SK_T0(i));
        MLDSA(ntt)(&w->product);
        times_challenge(&w->product, &w->c, &w->product);
        hints += MLDSA(make_hints)(s->hints[i], &w->w[i], &w->product, w->w1[i]);
    }
    return !is_above(hints, MLDSA_OMEGA);
}

PKM4_OWN_FRAME bool MLDSA(run_attempts)(signing *s) {
    work w;
    prepare(&w, s);
    for (unsigned attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        MLDSA(draw_mask)(s, attempt);
        commit(&w, s);
        if (respond(&w, s)) {
            return true;
        }
    }
    return false;
}
