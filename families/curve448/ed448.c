/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* RFC 8032, sections 5.2.5 to 5.2.7, with its names. */
#include "ed448.h"

#include <string.h>

#include "curve448_wipe.h"
#include "ed448_encoding.h"
#include "ed448_equation.h"
#include "pkm4_bytes.h"

enum { PART = 57, DIGEST = 2 * PART };

/* An expanded key is the pruned hash of the seed, the public key, and a tag of both. */
enum { PREFIX = PART, PUBLIC_KEY = DIGEST, TAG = PUBLIC_KEY + PART };

/* For Ed448ph, the message is the digest. */
typedef struct {
    const uint8_t *message, *context;
    size_t message_size, context_size;
    bool is_prehashed;
} statement;

/* Signing reads the statement twice. If it changed in between, two hashes would be signed with one
 * nonce, which gives the key away. So each reading also takes the bytes as a polynomial, and finds
 * its value at a secret point. Other bytes have the same value with a chance below 2^-400. */
typedef struct {
    fe448 value, point;
} fingerprint;

static CURVE448_ONE_COPY void absorb(shake256incctx *state, const uint8_t *bytes, size_t size,
                                     fingerprint *print) {
    for (size_t count = size; size; bytes += count, size -= count) {
        uint8_t piece[FE448_BYTES] = {0};
        if (print) {
            fe448 coefficient;
            count = size < sizeof piece ? size : sizeof piece - 1; /* so that it is below p */
            fe448_decode(&coefficient, memcpy(piece, bytes, count));
            fe448_mul(&print->value, &print->value, &print->point);
            fe448_add(&print->value, &print->value, &coefficient);
        }
        shake256_inc_absorb(state, print ? piece : bytes, count);
    }
}

/* Absorbs dom4(phflag, context) | first | second | message. There may be no second part. */
static CURVE448_ONE_COPY void start_hash(shake256incctx *state, const statement *text,
                                         const uint8_t first[PART], const uint8_t *second,
                                         fingerprint *print) {
    uint8_t dom4[10] = "SigEd448";
    dom4[8] = text->is_prehashed;
    dom4[9] = (uint8_t)text->context_size;
    shake256_inc_init(state);
    absorb(state, dom4, sizeof dom4, NULL);
    absorb(state, text->context, text->context_size, print);
    absorb(state, first, PART, NULL);
    absorb(state, second, second ? PART : 0, NULL);
    absorb(state, text->message, text->message_size, print);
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
                                const uint8_t *second, fingerprint *print) {
    shake256incctx state;
    start_hash(&state, text, first, second, print);
    finish_hash(out, &state);
}

/* The same for signing. `seen` gets the fingerprint, at a point that the prefix gives. */
static PKM4_OWN_FRAME void hash_once(ed448_scalar *out, uint8_t seen[FE448_BYTES],
                                     const statement *text, const uint8_t first[PART],
                                     const uint8_t *second, const uint8_t *expanded) {
    fingerprint print = {0};
    fe448_decode(&print.point, expanded + PREFIX);
    hash(out, text, first, second, &print);
    fe448_reduce(&print.value);
    fe448_encode(seen, &print.value);
}

static PKM4_OWN_FRAME void encode_multiple(uint8_t bytes[PART], const ed448_scalar *k) {
    ed448_point point;
    ed448_multiply_base(&point, k->word);
    ed448_point_encode(bytes, &point);
}

/* FNV-1a. Each step is a bijection, so a change to one byte always shows, and zeros never give 0.
 */
static CURVE448_ONE_COPY uint32_t tag_of(const uint8_t *expanded) {
    uint32_t tag = 0x811C9DC5;
    for (unsigned k = 0; k < TAG; k++) {
        tag = (tag ^ expanded[k]) * 0x01000193;
    }
    return tag;
}

static PKM4_OWN_FRAME void expand(uint8_t *expanded, const uint8_t seed[PART]) {
    ed448_scalar s;
    shake256(expanded, DIGEST, seed, PART);
    expanded[0] &= 0xFC;
    expanded[PART - 2] |= 0x80;
    ed448_scalar_decode(&s, expanded, PART - 1);
    encode_multiple(expanded + PUBLIC_KEY, &s);
    uint32_t tag = tag_of(expanded);
    for (unsigned k = 0; k < 4; k++) {
        expanded[TAG + k] = (uint8_t)(tag >> 8 * k);
    }
}

static PKM4_OWN_FRAME void derive_public_key(uint8_t *public_key, const uint8_t *seed) {
    uint8_t expanded[ED448_EXPANDED_KEY_BYTES];
    expand(expanded, seed);
    memcpy(public_key, expanded + PUBLIC_KEY, PART);
}

/* Zero if they are the same. */
static CURVE448_ONE_COPY uint32_t difference(const uint8_t *a, const uint8_t *b, size_t size) {
    uint32_t any = 0;
    while (size--) {
        any |= a[size] ^ b[size];
    }
    return any;
}

/* Any bit in `fault` refuses the signature, in the same time. */
static PKM4_OWN_FRAME int sign(uint8_t *signature, const statement *text, const uint8_t *expanded,
                               uint32_t fault) {
    uint8_t unchecked[2 * PART], *seen = unchecked + PART, seen_again[FE448_BYTES];
    ed448_scalar s, r, k;
    hash_once(&r, seen, text, expanded + PREFIX, NULL, expanded);
    encode_multiple(unchecked, &r);
    hash_once(&k, seen_again, text, unchecked, expanded + PUBLIC_KEY, expanded);
    fault |= difference(seen, seen_again, FE448_BYTES);
    fault |= tag_of(expanded) ^ pkm4_load32(expanded + TAG);
    ed448_scalar_decode(&s, expanded, PART - 1);
    ed448_scalar_mul_add(&s, &k, &s, &r);
    ed448_scalar_encode(unchecked + PART, &s);

    uint32_t refused = pkm4_opaque((fault | -fault) >> 31);
    for (unsigned at = 0; at < sizeof unchecked; at++) {
        signature[at] = unchecked[at] & (uint8_t)(refused - 1);
    }
    return -(int)refused;
}

/* With another public key, the same nonce would sign another hash. */
static PKM4_OWN_FRAME int expand_and_sign(uint8_t *signature, const statement *text,
                                          const uint8_t *secret_key) {
    uint8_t expanded[ED448_EXPANDED_KEY_BYTES];
    expand(expanded, secret_key);
    uint32_t fault = difference(expanded + PUBLIC_KEY, secret_key + ED448_SEED_BYTES, PART);
    return sign(signature, text, expanded, fault);
}

/* Whether the bytes are a number below L. */
static PKM4_OWN_FRAME bool decode_canonical(ed448_scalar *s, const uint8_t bytes[PART]) {
    uint8_t reduced[PART];
    ed448_scalar_decode(s, bytes, PART);
    ed448_scalar_encode(reduced, s);
    return memcmp(reduced, bytes, PART) == 0;
}

/* Anyone can sign anything for the four points of low order, and one of them is 57 zero bytes. */
static bool has_low_order(const ed448_point *a) {
    return fe448_is_zero(&a->x) || fe448_is_zero(&a->y);
}

/* Returns 0 if the signature is valid, given its hash k, and else -1. */
static PKM4_OWN_FRAME int check(const uint8_t *signature, const ed448_scalar *k,
                                const uint8_t *public_key) {
    ed448_scalar s;
    ed448_point r, a;
    bool is_valid = decode_canonical(&s, signature + PART) && ed448_point_decode(&r, signature) &&
                    ed448_point_decode(&a, public_key) && !has_low_order(&a) &&
                    ed448_equation_holds(&s, &r, k, &a);
    return is_valid ? 0 : -1;
}

static CURVE448_ONE_COPY int sign_and_wipe(uint8_t *signature, const statement *text,
                                           const uint8_t *key, bool is_expanded) {
    if (text->context_size > ED448_MAX_CONTEXT_BYTES) {
        return -1;
    }
    int status =
        is_expanded ? sign(signature, text, key, 0) : expand_and_sign(signature, text, key);
    pkm4_wipe(ED448_STACK_BYTES);
    return status;
}

static CURVE448_ONE_COPY int verify(const uint8_t *signature, const statement *text,
                                    const uint8_t *public_key) {
    if (text->context_size > ED448_MAX_CONTEXT_BYTES) {
        return -1;
    }
    ed448_scalar k;
    hash(&k, text, signature, public_key, NULL);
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
    return sign_and_wipe(signature, &text, secret_key, false);
}

int ed448_expand(uint8_t expanded[ED448_EXPANDED_KEY_BYTES], const uint8_t seed[ED448_SEED_BYTES]) {
    expand(expanded, seed);
    pkm4_wipe(ED448_STACK_BYTES);
    return 0;
}

int ed448_sign_expanded(uint8_t signature[ED448_SIGNATURE_BYTES], const uint8_t *message,
                        size_t message_size, const uint8_t *context, size_t context_size,
                        const uint8_t expanded[ED448_EXPANDED_KEY_BYTES]) {
    const statement text = {message, context, message_size, context_size, false};
    return sign_and_wipe(signature, &text, expanded, true);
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
    start_hash(&verifier->hash, &text, verifier->signature, verifier->public_key, NULL);
    return 0;
}

void ed448_verify_update(ed448_verifier *verifier, const uint8_t *piece, size_t size) {
    if (verifier->is_open) {
        absorb(&verifier->hash, piece, size, NULL);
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
    return sign_and_wipe(signature, &text, secret_key, false);
}

int ed448ph_sign_digest_expanded(uint8_t signature[ED448_SIGNATURE_BYTES],
                                 const uint8_t digest[ED448PH_DIGEST_BYTES], const uint8_t *context,
                                 size_t context_size,
                                 const uint8_t expanded[ED448_EXPANDED_KEY_BYTES]) {
    const statement text = {digest, context, ED448PH_DIGEST_BYTES, context_size, true};
    return sign_and_wipe(signature, &text, expanded, true);
}

int ed448ph_verify_digest(const uint8_t signature[ED448_SIGNATURE_BYTES],
                          const uint8_t digest[ED448PH_DIGEST_BYTES], const uint8_t *context,
                          size_t context_size, const uint8_t public_key[ED448_PUBLIC_KEY_BYTES]) {
    const statement text = {digest, context, ED448PH_DIGEST_BYTES, context_size, true};
    return verify(signature, &text, public_key);
}
