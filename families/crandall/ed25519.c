/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Ed25519: its square roots, its hash and its public functions. */
#include "ec_eddsa.h"

#include <string.h>

#include "curve25519_root.h"
#include "ed25519.h"

PKM4_VARIABLE_TIME_ON_AVR;

_Static_assert(sizeof(eddsa_hash) == sizeof(((ed25519_verifier *)0)->hash), "the same bytes");

/* u (u v)^((p - 5) / 8) is the RFC's candidate, which may lack a factor whose square is -1. */
void x25519_fe_root_of_ratio(fe *root, const fe *u, const fe *v) {
    static const fe i = {ROOT_OF_MINUS_ONE};
    fe t;
    fe_mul(&t, u, v);
    x25519_fe_chain(root, &t, X25519_ROOT);
    fe_mul(root, root, u);
    fe_sqr(&t, root);
    fe_mul(&t, &t, v);
    fe_sub(&t, &t, u);
    if (!fe_is_zero(&t)) {
        fe_mul(root, root, &i);
    }
}

void eddsa_hash_absorb(eddsa_hash *state, const uint8_t *bytes, size_t size) {
    for (size_t count; size; bytes += count, size -= count) {
        size_t room = sizeof state->rest - state->used;
        count = size < room ? size : room;
        const uint8_t *block = bytes;
        if (count < sizeof state->rest) {
            memcpy(state->rest + state->used, bytes, count);
            block = state->rest;
        }
        state->used += count;
        if (count == room) {
            sha512_inc_blocks(&state->blocks, block, 1);
            state->used = 0;
        }
    }
}

void ed25519_keypair_from_seed(uint8_t public_key[ED25519_PUBLIC_KEY_BYTES],
                               uint8_t secret_key[ED25519_SECRET_KEY_BYTES],
                               const uint8_t seed[ED25519_SEED_BYTES]) {
    ed25519_derive_keys(public_key, secret_key, seed);
}

int ed25519_expand(uint8_t expanded[ED25519_EXPANDED_KEY_BYTES],
                   const uint8_t seed[ED25519_SEED_BYTES]) {
    ed25519_derive_keys(NULL, expanded, seed);
    return 0;
}

int ed25519_sign(uint8_t signature[ED25519_SIGNATURE_BYTES], const uint8_t *message, size_t size,
                 const uint8_t secret_key[ED25519_SECRET_KEY_BYTES]) {
    const statement text = {.message = message, .message_size = size};
    return ed25519_sign_statement(signature, &text, secret_key, false);
}

int ed25519_sign_expanded(uint8_t signature[ED25519_SIGNATURE_BYTES], const uint8_t *message,
                          size_t size, const uint8_t expanded[ED25519_EXPANDED_KEY_BYTES]) {
    const statement text = {.message = message, .message_size = size};
    return ed25519_sign_statement(signature, &text, expanded, true);
}

int ed25519_verify(const uint8_t signature[ED25519_SIGNATURE_BYTES], const uint8_t *message,
                   size_t size, const uint8_t public_key[ED25519_PUBLIC_KEY_BYTES]) {
    const statement text = {.message = message, .message_size = size};
    return ed25519_verify_statement(signature, &text, public_key);
}

int ed25519_verify_init(ed25519_verifier *verifier,
                        const uint8_t signature[ED25519_SIGNATURE_BYTES],
                        const uint8_t public_key[ED25519_PUBLIC_KEY_BYTES]) {
    const statement nothing = {.message = NULL};
    memcpy(verifier->signature, signature, ED25519_SIGNATURE_BYTES);
    memcpy(verifier->public_key, public_key, ED25519_PUBLIC_KEY_BYTES);
    ed25519_start_check((eddsa_hash *)verifier->hash, &nothing, verifier->signature,
                        verifier->public_key);
    verifier->is_open = true;
    return 0;
}

void ed25519_verify_update(ed25519_verifier *verifier, const uint8_t *piece, size_t size) {
    if (verifier->is_open) {
        eddsa_hash_absorb((eddsa_hash *)verifier->hash, piece, size);
    }
}

int ed25519_verify_final(ed25519_verifier *verifier) {
    if (!verifier->is_open) {
        return -1;
    }
    verifier->is_open = false;
    return ed25519_finish_check((eddsa_hash *)verifier->hash, verifier->signature,
                                verifier->public_key);
}
