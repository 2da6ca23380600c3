/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Algorithms 3 and 8 of FIPS 204. No key here is secret, but a message or a signature may be, so
 * section 3.6.3 has the stack wiped. */
#include "mldsa_expanded.h"
#include "mldsa_parts.h"

enum { IS_MU = 256 };

/* The depth is cut to fit the frames that GCC makes when it optimizes. */
#if defined(__OPTIMIZE__) && !defined(__clang__)
enum { VERIFY_STACK = MLDSA_VERIFY_STACK };
#else
enum { VERIFY_STACK = MLDSA_VERIFY_STACK + 256 };
#endif

/* As HintBitUnpack demands: the ends rise, so do the places in each row, and the rest is zero. */
static PKM4_OWN_FRAME bool hints_are_sound(const uint8_t *hints) {
    unsigned next = 0;
    for (unsigned i = 0; i < MLDSA_K; i++) {
        unsigned first = next, end = hints[MLDSA_OMEGA + i];
        if (end < first || end > MLDSA_OMEGA) {
            return false;
        }
        for (; next < end; next++) {
            if (next > first && hints[next - 1] >= hints[next]) {
                return false;
            }
        }
    }
    while (next < MLDSA_OMEGA && hints[next] == 0) {
        next++;
    }
    return next == MLDSA_OMEGA;
}

static PKM4_OWN_FRAME bool is_small(const poly *z) {
    const int32_t most = MLDSA_GAMMA1 - MLDSA_BETA - 1;
#pragma GCC unroll 8
    for (unsigned k = 0; k < MLDSA_N; k++) {
        if ((uint32_t)(z->at[k] + most) > 2 * (uint32_t)most) {
            return false;
        }
    }
    return true;
}

/* UseHint on row i, packed. */
static PKM4_OWN_FRAME void use_hints(uint8_t *w1, poly *w, const uint8_t *hints, unsigned i) {
    MLDSA(decompose)(w, w1);
    for (unsigned at = i ? hints[MLDSA_OMEGA + i - 1] : 0; at < hints[MLDSA_OMEGA + i]; at++) {
        unsigned k = hints[at], old = w1_field(w1, k), bit = k * MLDSA_W1_BITS;
        unsigned moved = (old + (w->at[k] > 0 ? 1 : MLDSA_STEPS - 1)) % MLDSA_STEPS;
        unsigned change = (old ^ moved) << bit % 8;
        w1[bit / 8] ^= (uint8_t)change;
        w1[(bit + MLDSA_W1_BITS - 1) / 8] ^= (uint8_t)(change >> 8);
    }
}

/* Polynomial j of z, for that row. The first row sees to it that z is small. */
PKM4_INLINE bool transform_z(poly *z, const uint8_t *signature, unsigned j, unsigned row) {
    MLDSA(unpack_z)(z, signature + MLDSA_SIG_Z(j));
    if (row == 0 && !is_small(z)) {
        return false;
    }
    MLDSA(ntt)(z);
    return true;
}

PKM4_INLINE void absorb_row(shake256incctx *hash, uint8_t *w1, poly *w, const uint8_t *signature,
                            unsigned i) {
    MLDSA(inverse_ntt)(w);
    use_hints(w1, w, signature + MLDSA_SIG_HINTS, i);
    shake256_inc_absorb(hash, w1, MLDSA_W1_BYTES);
}

PKM4_INLINE int compare_commitment(shake256incctx *hash, uint8_t *scratch,
                                   const uint8_t *signature) {
    shake256_inc_finalize(hash);
    shake256_inc_squeeze(scratch, MLDSA_HASH_BYTES, hash);
    return memcmp(scratch, signature, MLDSA_HASH_BYTES) ? -1 : 0;
}

/* A context of the size IS_MU says that the message is mu. One frame serves both cases, and mu
 * waits where the sums will be, which keeps the stack small. */
static PKM4_OWN_FRAME int verify(const uint8_t *signature, const uint8_t *message, size_t size,
                                 const uint8_t *context, size_t context_size, const uint8_t *pk) {
    row_work w;
    shake256incctx hash;
    uint8_t kept_apart[MLDSA_KEEPS_VECTORS ? MLDSA_W1_BYTES : 1];
    uint8_t *w1 = MLDSA_KEEPS_VECTORS ? kept_apart : (uint8_t *)slot(&w, 0);
    if (!hints_are_sound(signature + MLDSA_SIG_HINTS)) {
        return -1;
    }
    const uint8_t *mu = message;
    if (context_size != IS_MU) {
        MLDSA(hash_key)((uint8_t *)&w.sum, &hash, pk);
        MLDSA(hash_message)((uint8_t *)&w.sum, &hash, message, size, context, context_size);
        mu = (uint8_t *)&w.sum;
    }
    shake256_inc_init(&hash);
    shake256_inc_absorb(&hash, mu, 64);
    for (unsigned i = 0; i < MLDSA_K; i++) { /* w = A z - 2^13 c t1 */
        if (is_missing(i)) {
            MLDSA(challenge)(slot(&w, MLDSA_L), signature, &w.hash);
        }
        MLDSA(unpack_t1)(&w.sum.f, pk + MLDSA_PK_T1(i));
        MLDSA(ntt)(&w.sum.f);
        MLDSA(multiply)(&w.sum.f, &w.sum.f, slot(&w, MLDSA_L));
        for (unsigned j = 0; j < MLDSA_L; j++) {
            if (is_missing(i) && !transform_z(slot(&w, j), signature, j, i)) {
                return -1;
            }
            MLDSA(add_matrix_product)(&w.sum, slot(&w, j), pk, i, j);
        }
        absorb_row(&hash, w1, &w.sum.f, signature, i);
    }
    return compare_commitment(&hash, (uint8_t *)&w.sum, signature);
}

/* The sum becomes row i of w, from that row of an expanded key. Says whether z is small. */
#if MLDSA_KEEPS_VECTORS
void MLDSA(row_product)(poly *c, const void *a, const poly *b); /* of L + 1 terms */

PKM4_INLINE bool multiply_row(row_work *w, const uint8_t *row, const uint8_t *signature,
                              unsigned i) {
    for (unsigned j = 0; i == 0 && j < MLDSA_L; j++) {
        if (!transform_z(slot(w, j), signature, j, i)) {
            return false;
        }
    }
    MLDSA(row_product)(&w->sum.f, row, w->slots);
    return true;
}
#else
PKM4_INLINE bool multiply_row(row_work *w, const uint8_t *row, const uint8_t *signature,
                              unsigned i) {
    memset(&w->sum.f, 0, sizeof w->sum.f);
    MLDSA(add_stored_product)(&w->sum.f, slot(w, MLDSA_L), row + MLDSA_STORED(MLDSA_L));
    for (unsigned j = 0; j < MLDSA_L; j++) {
        if (!transform_z(slot(w, j), signature, j, i)) {
            return false;
        }
        MLDSA(add_stored_product)(&w->sum.f, slot(w, j), row + MLDSA_STORED(j));
    }
    return true;
}
#endif

static PKM4_OWN_FRAME int verify_expanded(const uint8_t *signature, const uint8_t *message,
                                          size_t size, const uint8_t *context, size_t context_size,
                                          const uint8_t *expanded) {
    row_work w;
    shake256incctx hash;
    uint8_t kept_apart[MLDSA_KEEPS_VECTORS ? MLDSA_W1_BYTES : 1];
    uint8_t *w1 = MLDSA_KEEPS_VECTORS ? kept_apart : (uint8_t *)slot(&w, 0);
    if (!has_tag(expanded, MLDSA_PUBLIC_TAG) || !hints_are_sound(signature + MLDSA_SIG_HINTS)) {
        return -1;
    }
    const uint8_t *mu = message;
    if (context_size != IS_MU) {
        mu = memcpy(&w.sum, expanded + MLDSA_EXPANDED_TR, 64);
        MLDSA(hash_message)((uint8_t *)&w.sum, &hash, message, size, context, context_size);
    }
    shake256_inc_init(&hash);
    shake256_inc_absorb(&hash, mu, 64);
    for (unsigned i = 0; i < MLDSA_K; i++) {
        if (is_missing(i)) {
            MLDSA(challenge)(slot(&w, MLDSA_L), signature, &w.hash);
        }
        if (!multiply_row(&w, expanded + MLDSA_EXPANDED_ROW(i), signature, i)) {
            return -1;
        }
        absorb_row(&hash, w1, &w.sum.f, signature, i);
    }
    return compare_commitment(&hash, (uint8_t *)&w.sum, signature);
}

int MLDSA(verify_mu)(const uint8_t *signature, const uint8_t mu[64], const uint8_t *pk) {
    int status = verify(signature, mu, 64, NULL, IS_MU, pk);
    pkm4_wipe(VERIFY_STACK);
    return status;
}

int MLDSA(verify)(const uint8_t *signature, const uint8_t *message, size_t size,
                  const uint8_t *context, size_t context_size, const uint8_t *pk) {
    if (context_size > 255) {
        return -1;
    }
    int status = verify(signature, message, size, context, context_size, pk);
    pkm4_wipe(VERIFY_STACK);
    return status;
}

int MLDSA(verify_mu_expanded)(const uint8_t *signature, const uint8_t mu[64],
                              const uint8_t *expanded) {
    int status = verify_expanded(signature, mu, 64, NULL, IS_MU, expanded);
    pkm4_wipe(VERIFY_STACK);
    return status;
}

int MLDSA(verify_expanded)(const uint8_t *signature, const uint8_t *message, size_t size,
                           const uint8_t *context, size_t context_size, const uint8_t *expanded) {
    if (context_size > 255) {
        return -1;
    }
    int status = verify_expanded(signature, message, size, context, context_size, expanded);
    pkm4_wipe(VERIFY_STACK);
    return status;
}
