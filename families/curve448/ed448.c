/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Ed448 and Ed448ph: their square roots, their contexts and the public functions. */
#include "ec_eddsa.h"

#include <string.h>

#include "curve448_root.h"
#include "ed448.h"

/* u (u v)^((p - 3) / 4) is the RFC's candidate. */
void fe448_root_of_ratio(fe *root, const fe *u, const fe *v) {
    fe product;
    fe_mul(&product, u, v);
    fe448_inverse_root(root, &product);
    fe_mul(root, root, u);
}

enum kind { PURE = 0, PREHASHED = 1, EXPANDED = 2 };

/* Returns whether the context fits. The domain is dom4 without the context. */
static PKM4_OWN_FRAME bool make_domain(statement *text, unsigned kind) {
    memcpy(text->domain, "SigEd448", 8);
    text->domain[8] = kind & PREHASHED;
    text->domain[9] = (uint8_t)text->context_size;
    return text->context_size <= ED448_MAX_CONTEXT_BYTES;
}

static PKM4_OWN_FRAME int sign(uint8_t *signature, statement *text, const uint8_t *key,
                               unsigned kind) {
    return make_domain(text, kind) ? ed448_sign_statement(signature, text, key, kind & EXPANDED)
                                   : -1;
}

static PKM4_OWN_FRAME int verify(const uint8_t *signature, statement *text, const uint8_t *key,
                                 unsigned kind) {
    return make_domain(text, kind) ? ed448_verify_statement(signature, text, key) : -1;
}

PKM4_INLINE statement *of(statement *text, const uint8_t *message, size_t message_size,
                          const uint8_t *context, size_t context_size) {
    text->message = message, text->message_size = message_size;
    text->context = context, text->context_size = context_size;
    return text;
}

void ed448_keypair_from_seed(uint8_t public_key[ED448_PUBLIC_KEY_BYTES],
                             uint8_t secret_key[ED448_SECRET_KEY_BYTES],
                             const uint8_t seed[ED448_SEED_BYTES]) {
    ed448_derive_keys(public_key, secret_key, seed);
}

int ed448_expand(uint8_t expanded[ED448_EXPANDED_KEY_BYTES], const uint8_t seed[ED448_SEED_BYTES]) {
    ed448_derive_keys(NULL, expanded, seed);
    return 0;
}

int ed448_sign(uint8_t signature[ED448_SIGNATURE_BYTES], const uint8_t *message,
               size_t message_size, const uint8_t *context, size_t context_size,
               const uint8_t secret_key[ED448_SECRET_KEY_BYTES]) {
    statement text;
    return sign(signature, of(&text, message, message_size, context, context_size), secret_key,
                PURE);
}

int ed448_sign_expanded(uint8_t signature[ED448_SIGNATURE_BYTES], const uint8_t *message,
                        size_t message_size, const uint8_t *context, size_t context_size,
                        const uint8_t expanded[ED448_EXPANDED_KEY_BYTES]) {
    statement text;
    return sign(signature, of(&text, message, message_size, context, context_size), expanded,
                EXPANDED);
}

int ed448_verify(const uint8_t signature[ED448_SIGNATURE_BYTES], const uint8_t *message,
                 size_t message_size, const uint8_t *context, size_t context_size,
                 const uint8_t public_key[ED448_PUBLIC_KEY_BYTES]) {
    statement text;
    return verify(signature, of(&text, message, message_size, context, context_size), public_key,
                  PURE);
}

int ed448_verify_init(ed448_verifier *verifier, const uint8_t signature[ED448_SIGNATURE_BYTES],
                      const uint8_t *context, size_t context_size,
                      const uint8_t public_key[ED448_PUBLIC_KEY_BYTES]) {
    statement text;
    verifier->is_open = make_domain(of(&text, NULL, 0, context, context_size), PURE);
    if (!verifier->is_open) {
        return -1;
    }
    memcpy(verifier->signature, signature, ED448_SIGNATURE_BYTES);
    memcpy(verifier->public_key, public_key, ED448_PUBLIC_KEY_BYTES);
    ed448_start_check(&verifier->hash, &text, verifier->signature, verifier->public_key);
    return 0;
}

void ed448_verify_update(ed448_verifier *verifier, const uint8_t *piece, size_t size) {
    if (verifier->is_open && size) {
        eddsa_hash_absorb(&verifier->hash, piece, size);
    }
}

int ed448_verify_final(ed448_verifier *verifier) {
    if (!verifier->is_open) {
        return -1;
    }
    verifier->is_open = false;
    return ed448_finish_check(&verifier->hash, verifier->signature, verifier->public_key);
}

int ed448ph_sign_digest(uint8_t signature[ED448_SIGNATURE_BYTES],
                        const uint8_t digest[ED448PH_DIGEST_BYTES], const uint8_t *context,
                        size_t context_size, const uint8_t secret_key[ED448_SECRET_KEY_BYTES]) {
    statement text;
    return sign(signature, of(&text, digest, ED448PH_DIGEST_BYTES, context, context_size),
                secret_key, PREHASHED);
}

int ed448ph_sign_digest_expanded(uint8_t signature[ED448_SIGNATURE_BYTES],
                                 const uint8_t digest[ED448PH_DIGEST_BYTES], const uint8_t *context,
                                 size_t context_size,
                                 const uint8_t expanded[ED448_EXPANDED_KEY_BYTES]) {
    statement text;
    return sign(signature, of(&text, digest, ED448PH_DIGEST_BYTES, context, context_size), expanded,
                PREHASHED | EXPANDED);
}

int ed448ph_verify_digest(const uint8_t signature[ED448_SIGNATURE_BYTES],
                          const uint8_t digest[ED448PH_DIGEST_BYTES], const uint8_t *context,
                          size_t context_size, const uint8_t public_key[ED448_PUBLIC_KEY_BYTES]) {
    statement text;
    return verify(signature, of(&text, digest, ED448PH_DIGEST_BYTES, context, context_size),
                  public_key, PREHASHED);
}
