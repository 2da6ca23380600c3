/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Three polynomials at a time. Nothing is kept: w is made once for the commitment, and again, a row
 * at a time, if z passes. */
#include "mldsa_attempts.h"
#include "pkm4_secrets.h"

#include <string.h>

typedef struct {
    poly c, term;
    roomy_poly sum;
    uint8_t w1[MLDSA_W1_BYTES];
    shake256incctx hash;
} work;

/* Row i of w = A y, decomposed into the sum and w1. */
static void make_row(work *w, const signing *s, unsigned i) {
    memset(&w->sum, 0, sizeof w->sum);
    for (unsigned j = 0; j < MLDSA_L; j++) {
        MLDSA(unpack_z)(&w->term, s->signature + MLDSA_SIG_Z(j));
        MLDSA(ntt)(&w->term);
        MLDSA(add_matrix_product)(&w->sum, &w->term, s->rho, i, j);
    }
    MLDSA(inverse_ntt)(&w->sum.f);
    MLDSA(decompose)(&w->sum.f, w->w1);
}

static void commit(work *w, const signing *s) {
    shake256_inc_init(&w->hash);
    shake256_inc_absorb(&w->hash, s->mu, 64);
    for (unsigned i = 0; i < MLDSA_K; i++) {
        make_row(w, s, i);
        shake256_inc_absorb(&w->hash, w->w1, sizeof w->w1);
    }
    shake256_inc_finalize(&w->hash);
    shake256_inc_squeeze(s->signature, MLDSA_HASH_BYTES, &w->hash);
    crypto_declassify(s->signature, MLDSA_HASH_BYTES);
    MLDSA(challenge)(&w->c, s->signature, &w->hash);
}

static void term_times_challenge(work *w) {
    MLDSA(ntt)(&w->term);
    times_challenge(&w->term, &w->c, &w->term);
}

/* Leaves polynomial j of z = y + c s1 in the sum. */
static bool z_is_too_large(work *w, const signing *s, unsigned j) {
    MLDSA(unpack_small)(&w->term, s->sk + MLDSA_SK_S1(j));
    term_times_challenge(w);
    MLDSA(unpack_z)(&w->sum.f, s->signature + MLDSA_SIG_Z(j));
    return is_above(MLDSA(add_checked)(&w->sum.f, &w->term, MLDSA_FIRST, MLDSA_MOST_Z), 0);
}

static bool respond(work *w, signing *s) {
    uint32_t hints = 0;
    for (unsigned j = 0; j < MLDSA_L; j++) {
        if (z_is_too_large(w, s, j)) {
            return false;
        }
    }
    for (unsigned i = 0; i < MLDSA_K; i++) {
        make_row(w, s, i);
        MLDSA(unpack_small)(&w->term, s->sk + MLDSA_SK_S2(i));
        term_times_challenge(w);
        if (is_above(MLDSA(add_checked)(&w->sum.f, &w->term, -MLDSA_FIRST, MLDSA_MOST_R0), 0)) {
            return false;
        }
        MLDSA(unpack_t0)(&w->term, s->sk + MLDSA_SK_T0(i));
        term_times_challenge(w);
        hints += MLDSA(make_hints)(s->hints[i], &w->sum.f, &w->term, w->w1);
    }
    if (is_above(hints, MLDSA_OMEGA)) {
        return false;
    }
    for (unsigned j = 0; j < MLDSA_L; j++) { /* only now is y no longer needed */
        z_is_too_large(w, s, j);
        MLDSA(pack_z)(&w->sum.f, s->signature + MLDSA_SIG_Z(j));
    }
    return true;
}

PKM4_OWN_FRAME bool MLDSA(run_attempts)(signing *s) {
    work w;
    for (unsigned attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        MLDSA(draw_mask)(s, attempt);
        commit(&w, s);
        if (respond(&w, s)) {
            return true;
        }
    }
    return false;
}
