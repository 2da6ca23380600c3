/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* A few rows of w at a time. Neither the matrix nor y is kept: both are drawn again for each batch
 * of rows. The commitment leaves some rows behind, and the others are made again only if those and
 * z pass. Of an expanded key, only the matrix is used. */
#include "mldsa_attempts.h"

/* Once there is a challenge, it takes the place of the last row of a batch. */
enum { BATCH = MLDSA_BATCH, BESIDE_C = BATCH - 1, FIRST_LEFT = MLDSA_K - BATCH };

typedef struct {
    roomy_poly rows[BATCH];
    union {
        poly term;
        /* Unpacking in place stays 16 coefficients behind the bytes that it reads. */
        uint8_t term_bytes[sizeof(poly) + MLDSA_Z_BYTES / 16];
    };
    uint8_t w1[BESIDE_C][MLDSA_W1_BYTES];
    shake256incctx hash;
} work;

static poly *challenge(work *w) {
    return &w->rows[BESIDE_C].f;
}

/* f = polynomial j of y. f may be the term, which is lost in any case. */
static void draw_y(poly *f, work *w, signing *s, unsigned j) {
    uint8_t *packed = w->term_bytes + sizeof w->term_bytes - MLDSA_Z_BYTES;
    MLDSA(draw_mask)(packed, s, j);
    MLDSA(unpack_z)(f, packed);
}

/* The row of the matrix for the `index`th row to be checked: those that are left come first. */
static unsigned row_to_check(unsigned index) {
    return index + FIRST_LEFT - (index < BATCH ? 0 : MLDSA_K);
}

/* Some rows of w = A y, counted in the order of the checks, each decomposed. */
static PKM4_OWN_FRAME void make_rows(work *w, signing *s, unsigned first, unsigned count) {
    memset(w->rows, 0, count * sizeof w->rows[0]);
    for (unsigned j = 0; j < MLDSA_L; j++) {
        draw_y(&w->term, w, s, j);
        MLDSA(ntt)(&w->term);
        for (unsigned k = 0; k < count; k++) {
            add_entry_product(&w->rows[k], &w->term, s->rho, s->matrix, row_to_check(first + k), j);
        }
    }
    for (unsigned k = 0; k < count; k++) {
        MLDSA(inverse_ntt)(&w->rows[k].f);
        MLDSA(decompose)(&w->rows[k].f, k < BESIDE_C ? w->w1[k] : w->term_bytes);
    }
}

static void commit(work *w, signing *s) {
    shake256_inc_init(&w->hash);
    shake256_inc_absorb(&w->hash, s->mu, 64);
    for (unsigned i = 0; i < MLDSA_K; i += BATCH) {
        make_rows(w, s, i == FIRST_LEFT ? 0 : i + BATCH, BATCH);
        shake256_inc_absorb(&w->hash, (const uint8_t *)w->w1, sizeof w->w1);
        shake256_inc_absorb(&w->hash, w->term_bytes, MLDSA_W1_BYTES);
    }
    MLDSA(finish_commitment)(challenge(w), s, &w->hash);
}

static void term_times_challenge(work *w) {
    MLDSA(ntt)(&w->term);
    times_challenge(&w->term, challenge(w), &w->term);
}

/* Makes the hints of the rows that are at hand, and adds their number to `hints`. */
static PKM4_OWN_FRAME bool rows_pass(work *w, signing *s, unsigned first, unsigned count,
                                     uint32_t *hints) {
    for (unsigned k = 0; k < count; k++) {
        MLDSA(unpack_small)(&w->term, s->sk + MLDSA_SK_S2(row_to_check(first + k)));
        term_times_challenge(w);
        if (is_rejected(&w->rows[k].f, &w->term, -MLDSA_FIRST, MLDSA_MOST_R0)) {
            return false;
        }
    }
    for (unsigned k = 0; k < count; k++) {
        unsigned i = row_to_check(first + k);
        MLDSA(unpack_t0)(&w->term, s->sk + MLDSA_SK_T0(i));
        term_times_challenge(w);
        *hints += MLDSA(make_hints)(s->hints[i], &w->rows[k].f, &w->term, w->w1[k]);
    }
    return true;
}

/* Tests z = y + c s1, and writes it unless `out` is NULL. */
static PKM4_OWN_FRAME bool z_passes(work *w, signing *s, uint8_t *out) {
    poly *z = &w->rows[0].f;
    for (unsigned j = 0; j < MLDSA_L; j++) {
        draw_y(z, w, s, j);
        MLDSA(unpack_small)(&w->term, s->sk + MLDSA_SK_S1(j));
        term_times_challenge(w);
        if (is_rejected(z, &w->term, MLDSA_FIRST, MLDSA_MOST_Z)) {
            return false;
        }
        if (out) {
            MLDSA(pack_z)(z, out + j * MLDSA_Z_BYTES);
        }
    }
    return true;
}

static bool attempt_passes(work *w, signing *s) {
    uint32_t hints = 0;
    if (!rows_pass(w, s, 0, BESIDE_C, &hints) || !z_passes(w, s, NULL)) {
        return false;
    }
    for (unsigned first = BESIDE_C; first < MLDSA_K; first += BESIDE_C) {
        unsigned count = MLDSA_K - first < BESIDE_C ? MLDSA_K - first : BESIDE_C;
        make_rows(w, s, first, count);
        if (!rows_pass(w, s, first, count, &hints)) {
            return false;
        }
    }
    return !is_above(hints, MLDSA_OMEGA);
}

PKM4_OWN_FRAME bool MLDSA(run_attempts)(signing *s, uint8_t z[MLDSA_L * MLDSA_Z_BYTES],
                                        bool checks_key) {
    union {
        key_work check;
        work attempts;
    } w;
    if (checks_key && !MLDSA(is_consistent)(&w.check, s->sk, s->rho, s->matrix)) {
        return false;
    }
    for (s->attempt = 0; s->attempt < MOST_ATTEMPTS; s->attempt++) {
        commit(&w.attempts, s);
        if (attempt_passes(&w.attempts, s)) {
            return z_passes(&w.attempts, s, z);
        }
    }
    return false;
}

bool MLDSA(run_attempts_expanded)(signing *s, uint8_t z[MLDSA_L * MLDSA_Z_BYTES]) {
    return MLDSA(run_attempts)(s, z, false);
}
