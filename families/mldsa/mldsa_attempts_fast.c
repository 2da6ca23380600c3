/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The matrix and the transforms of the small polynomials are made once, or come with an expanded
 * key. Only the kernels read them, and those take any alignment. */
#include "mldsa_attempts.h"
#include "mldsa_expanded.h"

void MLDSA(inner_product)(poly *c, const void *a, const poly *b);

typedef struct {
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

static int32_t part_of_pair(unsigned index) {
    return index % 2 ? MLDSA_SECOND : MLDSA_FIRST;
}

/* The product becomes c times pair k. The first `kept` pairs follow the matrix. */
static void multiply_pair(work *w, const signing *s, unsigned k, unsigned kept) {
    const void *pair = &w->product;
    if (k < kept) {
        pair = s->matrix + MLDSA_STORED(MLDSA_K * MLDSA_L + k);
    } else {
        MLDSA(transform_pair)(&w->product, s->sk, k, &w->z);
    }
    times_challenge(&w->product, &w->c, pair);
}

static void commit(work *w, signing *s) {
    for (unsigned j = 0; j < MLDSA_L; j++) {
        MLDSA(draw_mask)(w->packed[j], s, j);
        MLDSA(unpack_z)(&w->y[j], w->packed[j]);
        MLDSA(ntt)(&w->y[j]);
    }
    for (unsigned i = 0; i < MLDSA_K; i++) {
        MLDSA(inner_product)(&w->w[i], s->matrix + MLDSA_STORED(i * MLDSA_L), w->y);
        MLDSA(inverse_ntt)(&w->w[i]);
        MLDSA(decompose)(&w->w[i], w->w1[i]);
    }
    shake256_inc_init(&w->hash);
    shake256_inc_absorb(&w->hash, s->mu, 64);
    shake256_inc_absorb(&w->hash, (const uint8_t *)w->w1, sizeof w->w1);
    MLDSA(finish_commitment)(&w->c, s, &w->hash);
}

/* r0 comes first, since it rejects more often. Few attempts get further, so t0 is not
 * kept, nor is most of a plain key's s1. */
static bool respond(work *w, signing *s, unsigned kept) {
    for (unsigned i = 0; i < MLDSA_K; i++) {
        if (i % 2 == 0) {
            multiply_pair(w, s, i / 2, kept);
        }
        if (is_rejected(&w->w[i], &w->product, -part_of_pair(i), MLDSA_MOST_R0)) {
            return false;
        }
    }
    for (unsigned j = 0; j < MLDSA_L; j++) {
        if (j % 2 == 0) {
            multiply_pair(w, s, (MLDSA_K + j) / 2, kept);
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

static PKM4_OWN_FRAME bool attempt(work *w, signing *s, uint8_t *z, unsigned kept) {
    for (s->attempt = 0; s->attempt < MOST_ATTEMPTS; s->attempt++) {
        commit(w, s);
        if (respond(w, s, kept)) {
            memcpy(z, w->packed, sizeof w->packed);
            return true;
        }
    }
    return false;
}

PKM4_OWN_FRAME bool MLDSA(run_attempts)(signing *s, uint8_t z[MLDSA_L * MLDSA_Z_BYTES],
                                        bool checks_key) {
    /* The sampler runs over into what follows each entry. */
    poly kept[MLDSA_K * MLDSA_L + MLDSA_KEPT_PAIRS], *next = kept;
    union {
        key_work check;
        work attempts;
    } w;
    for (unsigned i = 0; i < MLDSA_K; i++) {
        for (unsigned j = 0; j < MLDSA_L; j++) {
            MLDSA(sample_entry)(next++, s->rho, i, j);
        }
    }
    s->matrix = (const uint8_t *)kept;
    if (checks_key && !MLDSA(is_consistent)(&w.check, s->sk, s->rho, s->matrix)) {
        return false;
    }
    for (unsigned k = 0; k < MLDSA_KEPT_PAIRS; k++) {
        MLDSA(transform_pair)(next++, s->sk, k, &w.attempts.z);
    }
    return attempt(&w.attempts, s, z, MLDSA_KEPT_PAIRS);
}

PKM4_OWN_FRAME bool MLDSA(run_attempts_expanded)(signing *s, uint8_t z[MLDSA_L * MLDSA_Z_BYTES]) {
    work w;
    return attempt(&w, s, z, MLDSA_PAIRS);
}
