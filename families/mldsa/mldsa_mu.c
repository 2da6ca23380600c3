/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The message representative mu of Algorithms 2 to 5 of FIPS 204, at once or in pieces. */
#include "mldsa_expanded.h"
#include "mldsa_parts.h"

enum { PURE = 0, PREHASHED = 1, MU_STACK = 640 };

PKM4_OWN_FRAME void MLDSA(hash_key)(uint8_t tr[64], shake256incctx *scratch, const uint8_t *pk) {
    shake256_inc_init(scratch);
    shake256_inc_absorb(scratch, pk, MLDSA_PUBLIC_KEY_BYTES);
    shake256_inc_finalize(scratch);
    shake256_inc_squeeze(tr, 64, scratch);
}

static void start_message(shake256incctx *hash, const uint8_t tr[64], unsigned domain,
                          const uint8_t *context, size_t context_size) {
    const uint8_t head[] = {(uint8_t)domain, (uint8_t)context_size};
    shake256_inc_init(hash);
    shake256_inc_absorb(hash, tr, 64);
    shake256_inc_absorb(hash, head, sizeof head);
    shake256_inc_absorb(hash, context, context_size);
}

PKM4_OWN_FRAME void MLDSA(hash_message)(uint8_t mu[64], shake256incctx *scratch,
                                        const uint8_t *message, size_t size, const uint8_t *context,
                                        size_t context_size) {
    start_message(scratch, mu, PURE, context, context_size);
    shake256_inc_absorb(scratch, message, size);
    shake256_inc_finalize(scratch);
    shake256_inc_squeeze(mu, 64, scratch);
}

static PKM4_OWN_FRAME void make_mu(uint8_t mu[64], const uint8_t *message, size_t size,
                                   const uint8_t *context, size_t context_size, const uint8_t *pk) {
    shake256incctx hash;
    MLDSA(hash_key)(mu, &hash, pk);
    MLDSA(hash_message)(mu, &hash, message, size, context, context_size);
}

int MLDSA(mu)(uint8_t mu[64], const uint8_t *message, size_t size, const uint8_t *context,
              size_t context_size, const uint8_t *pk) {
    if (context_size > 255) {
        return -1;
    }
    make_mu(mu, message, size, context, context_size, pk);
    pkm4_wipe(MU_STACK);
    return 0;
}

/* The public header has only the room for it, so that a caller needs none of our hashes' names. */
static shake256incctx *hash_of(MLDSA(mu_state) * state) {
    _Static_assert(sizeof(shake256incctx) <= sizeof state->hash, "the header's room");
    return (shake256incctx *)state->hash;
}

static PKM4_OWN_FRAME int open_state(MLDSA(mu_state) * state, const uint8_t *tr, int domain,
                                     const uint8_t *context, size_t context_size) {
    state->is_open = tr && (domain == PURE || domain == PREHASHED) && context_size <= 255;
    if (!state->is_open) {
        return -1;
    }
    start_message(hash_of(state), tr, (unsigned)domain, context, context_size);
    return 0;
}

int MLDSA(mu_init)(MLDSA(mu_state) * state, int domain, const uint8_t *context, size_t context_size,
                   const uint8_t *pk) {
    uint8_t tr[64];
    MLDSA(hash_key)(tr, hash_of(state), pk);
    int status = open_state(state, tr, domain, context, context_size);
    pkm4_wipe(MU_STACK);
    return status;
}

int MLDSA(mu_init_expanded)(MLDSA(mu_state) * state, int domain, const uint8_t *context,
                            size_t context_size, const uint8_t *expanded) {
    const uint8_t *tr = NULL;
    if (has_tag(expanded, MLDSA_PUBLIC_TAG)) {
        tr = expanded + MLDSA_EXPANDED_TR;
    } else if (has_tag(expanded, MLDSA_SECRET_TAG)) {
        tr = expanded + MLDSA_EXPANDED_SK + MLDSA_SK_TR;
    }
    int status = open_state(state, tr, domain, context, context_size);
    pkm4_wipe(MU_STACK);
    return status;
}

static PKM4_OWN_FRAME void update(MLDSA(mu_state) * state, const uint8_t *piece, size_t size) {
    if (state->is_open) {
        shake256_inc_absorb(hash_of(state), piece, size);
    }
}

void MLDSA(mu_update)(MLDSA(mu_state) * state, const uint8_t *piece, size_t size) {
    update(state, piece, size);
    pkm4_wipe(MU_STACK);
}

static PKM4_OWN_FRAME int close_state(uint8_t mu[64], MLDSA(mu_state) * state) {
    if (!state->is_open) {
        memset(mu, 0, 64);
        return -1;
    }
    shake256_inc_finalize(hash_of(state));
    shake256_inc_squeeze(mu, 64, hash_of(state));
    memset(state, 0, sizeof *state);
    __asm__ volatile("" : : "r"(state) : "memory"); /* or a link-time optimizer may drop that */
    return 0;
}

int MLDSA(mu_final)(uint8_t mu[64], MLDSA(mu_state) * state) {
    int status = close_state(mu, state);
    pkm4_wipe(MU_STACK);
    return status;
}
