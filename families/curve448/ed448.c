/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* RFC 8032, sections 5.2.5 to 5.2.7, with its names. */
#include "ed448.h"

#include <string.h>

#include "curve448_wipe.h"
#include "ed448_encoding.h"
#include "ed448_equation.h"

enum { PART = 57, DIGEST = 2 * PART };

/* For Ed448ph, the message is the digest. */
typedef struct {
    const uint8_t *message, *context;
    size_t message_size, context_size;
    bool is_prehashed;
} statement;

static void absorb(shake256incctx *state, const uint8_t *bytes, size_t size) {
    if (size) {
        shake256_inc_absorb(state, bytes, size);
    }
}

/* Absorbs dom4(phflag, context) | first | second | message. There may be no second part. */
static CURVE448_ONE_COPY void start_hash(shake256incctx *state, const statement *text,
                                         const uint8_t first[PART], const uint8_t *second) {
    uint8_t dom4[10] = "SigEd448";
    dom4[8] = text->is_prehashed;
    dom4[9] = (uint8_t)text->context_size;
    shake256_inc_init(state);
    absorb(state, dom4, sizeof dom4);
    absorb(state, text->context, text->context_size);
    absorb(state, first, PART);
    absorb(state, second, second ? PART : 0);
    absorb(state, text->message, text->message_size);
}

/* SHAKE256's first 114 bytes, mod L. */
static PKM4_OWN_FRAME void finish_hash(ed448_scalar *out, shake256incctx *state) {
    uint8_t digest[DIGEST];
    shake256_inc_finalize(state);
    shake256_inc_squeeze(digest, sizeof digest, state);
    shake256_inc_ctx_release(state);
    ed448_scalar_decode(out, digest, sizeof digest);
}

static PKM4_OWN_FRAME void hash(ed448_scalar *out, const statement *text, const uint8_t first[PART],
                                const uint8_t *second) {
    shake256incctx state;
    start_hash(&state, text, first, second);
    finish_hash(out, &state);
}

/* The secret scalar s, and in the digest's second half the prefix. */
static void expand(ed448_scalar *s, uint8_t digest[DIGEST], const uint8_t seed[PART]) {
    shake256(digest, DIGEST, seed, PART);
    digest[0] &= 0xFC;
    digest[PART - 2] |= 0x80;
    ed448_scalar_decode(s, digest, PART - 1);
}

static PKM4_OWN_FRAME void encode_multiple(uint8_t bytes[PART], const ed448_scalar *k) {
    ed448_point point;
    ed448_multiply_base(&point, k->word);
    ed448_point_encode(bytes, &point);
}

static PKM4_OWN_FRAME void derive_public_key(uint8_t *public_key, const uint8_t *seed) {
    uint8_t digest[DIGEST];
    ed448_scalar s;
    expand(&s, digest, seed);
    encode_multiple(public_key, &s);
}

static PKM4_OWN_FRAME void sign(uint8_t *signature, const statement *text,
                                const uint8_t *secret_key) {
    uint8_t digest[DIGEST], encoded_r[PART];
    ed448_scalar s, r, k;
    expand(&s, digest, secret_key);
    hash(&r, text, digest + PART, NULL);
    encode_multiple(encoded_r, &r);
    hash(&k, text, encoded_r, secret_key + ED448_SEED_BYTES);
    ed448_scalar_mul_add(&s, &k, &s, &r);
    memcpy(signature, encoded_r, PART);
    ed448_scalar_encode(signature + PART, &s);
}

/* Whether the bytes are a number below L. */
static PKM4_OWN_FRAME bool decode_canonical(ed448_scalar *s, const uint8_t bytes[PART]) {
    uint8_t reduced[PART];
    ed448_scalar_decode(s, bytes, PART);
    ed448_scalar_encode(reduced, s);
    return memcmp(reduced, bytes, PART) == 0;
}

/* Returns 0 if the signature is valid, given its hash k, and else -1. */
static PKM4_OWN_FRAME int check(const uint8_t *signature, const ed448_scalar *k,
                                const uint8_t *public_key) {
    ed448_scalar s;
    ed448_point r, a;
    bool is_valid = decode_canonical(&s, signature + PART) && ed448_point_decode(&r, signature) &&
                    ed448_point_decode(&a, public_key) && ed448_equation_holds(&s, &r, k, &a);
    return is_valid ? 0 : -1;
}

static CURVE448_ONE_COPY int sign_and_wipe(uint8_t *signature, const statement *text,
                                           const uint8_t *secret_key) {
    if (text->context_size > ED448_MAX_CONTEXT_BYTES) {
        return -1;
    }
    sign(signature, text, secret_key);
    pkm4_wipe(ED448_STACK_BYTES);
    return 0;
}

static CURVE448_ONE_COPY int verify(const uint8_t *signature, const statement *text,
                                    const uint8_t *public_key) {
    if (text->context_size > ED448_MAX_CONTEXT_BYTES) {
        return -1;
    }
    ed448_scalar k;
    hash(&k, text, signature, public_key);
    return check(signature, &k, public_key);
}

void ed448_keypair_from_seed(uint8_t public_key[ED448_PUBLIC_KEY_BYTES],
                             uint8_t secret_key[ED448_SECRET_KEY_BYTES],
                             const uint8_t seed[ED448_SEED_BYTES]) {
    memmove(secret_key, seed, ED448_SEED_BYTES);
    derive_public_key(secret_key + ED448_SEED_BYTES, secret_key);
    memmove(public_key, secret_key + ED448_SEED_BYTES, ED448_PUBLIC_KEY_BYTES);
    pkm4_wipe(ED448_STACK_BYTES);
}

int ed448_sign(uint8_t signature[ED448_SIGNATURE_BYTES], const uint8_t *message,
               size_t message_size, const uint8_t *context, size_t context_size,
               const uint8_t secret_key[ED448_SECRET_KEY_BYTES]) {
    const statement text = {message, context, message_size, context_size, false};
    return sign_and_wipe(signature, &text, secret_key);
}

int ed448_verify(const uint8_t signature[ED448_SIGNATURE_BYTES], const uint8_t *message,
                 size_t message_size, const uint8_t *context, size_t context_size,
                 const uint8_t public_key[ED448_PUBLIC_KEY_BYTES]) {
    const statement text = {message, context, message_size, context_size, false};
    return verify(signature, &text, public_key);
}

int ed448_verify_init(ed448_verifier *verifier, const uint8_t signature[ED448_SIGNATURE_BYTES],
                      const uint8_t *context, size_t context_size,
                      const uint8_t public_key[ED448_PUBLIC_KEY_BYTES]) {
    verifier->is_open = context_size <= ED448_MAX_CONTEXT_BYTES;
    if (!verifier->is_open) {
        return -1;
    }
    const statement text = {NULL, context, 0, context_size, false};
    memcpy(verifier->signature, signature, ED448_SIGNATURE_BYTES);
    memcpy(verifier->public_key, public_key, ED448_PUBLIC_KEY_BYTES);
    start_hash(&verifier->hash, &text, verifier->signature, verifier->public_key);
    return 0;
}

void ed448_verify_update(ed448_verifier *verifier, const uint8_t *piece, size_t size) {
    if (verifier->is_open) {
        absorb(&verifier->hash, piece, size);
    }
}

int ed448_verify_final(ed448_verifier *verifier) {
    if (!verifier->is_open) {
        return -1;
    }
    verifier->is_open = false;
    ed448_scalar k;
    finish_hash(&k, &verifier->hash);
    return check(verifier->signature, &k, verifier->public_key);
}

int ed448ph_sign_digest(uint8_t signature[ED448_SIGNATURE_BYTES],
                        const uint8_t digest[ED448PH_DIGEST_BYTES], const uint8_t *context,
                        size_t context_size, const uint8_t secret_key[ED448_SECRET_KEY_BYTES]) {
    const statement text = {digest, context, ED448PH_DIGEST_BYTES, context_size, true};
    return sign_and_wipe(signature, &text, secret_key);
}

int ed448ph_verify_digest(const uint8_t signature[ED448_SIGNATURE_BYTES],
                          const uint8_t digest[ED448PH_DIGEST_BYTES], const uint8_t *context,
                          size_t context_size, const uint8_t public_key[ED448_PUBLIC_KEY_BYTES]) {
    const statement text = {digest, context, ED448PH_DIGEST_BYTES, context_size, true};
    return verify(signature, &text, public_key);
}
