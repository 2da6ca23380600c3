/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* RFC 8032, sections 3.2 to 3.4, with its names. */
#include "ec_eddsa.h"

#include <string.h>

#include "ec_clamp.h"
#include "pkm4_bytes.h"

enum { PART = POINT_BYTES, DIGEST = 2 * PART };
enum { PREFIX = PART, PUBLIC_KEY = DIGEST, TAG = PUBLIC_KEY + PART }; /* in an expanded key */

/* Signing reads the statement twice. If it changed in between, two hashes would be signed with one
 * nonce, which gives the key away. So each reading also takes the bytes as a polynomial, and finds
 * its value at a secret point. Other bytes have the same value with a chance below 2^-200. */
typedef struct {
    fe value, point;
} fingerprint;

static PKM4_OWN_FRAME void absorb(eddsa_hash *state, const uint8_t *bytes, size_t size,
                                  fingerprint *print) {
    for (size_t count = size; size; bytes += count, size -= count) {
        fe piece;
        if (print) {
            count = size < FE_BYTES ? size : FE_BYTES - 1; /* so that it is below p */
            fe_set(&piece, 0);
            memcpy(&piece, bytes, count);
            fe_mul(&print->value, &print->value, &print->point);
            fe_add(&print->value, &print->value, &piece);
        }
        eddsa_hash_absorb(state, print ? (const uint8_t *)&piece : bytes, count);
    }
}

/* Absorbs domain | context | first | second | message. There may be no second part. */
static PKM4_OWN_FRAME void start_hash(eddsa_hash *state, const statement *text,
                                      const uint8_t first[PART], const uint8_t *second,
                                      fingerprint *print) {
    eddsa_hash_start(state);
    absorb(state, text->domain, EDDSA_DOMAIN_BYTES, NULL);
    absorb(state, text->context, text->context_size, print);
    absorb(state, first, PART, NULL);
    absorb(state, second, second ? PART : 0, NULL);
    absorb(state, text->message, text->message_size, print);
}

static PKM4_OWN_FRAME void finish_hash(scalar *out, eddsa_hash *state) {
    uint8_t digest[DIGEST];
    eddsa_hash_finish(digest, state);
    scalar_decode(out, digest, sizeof digest);
}

/* For signing. `seen` is taken from the fingerprint at a point that the secret prefix gives. */
static PKM4_OWN_FRAME void hash_once(scalar *out, fe *seen, const statement *text,
                                     const uint8_t first[PART], const uint8_t *second,
                                     const uint8_t *expanded) {
    eddsa_hash state;
    fingerprint print;
    fe_set(&print.value, 0);
    memcpy(&print.point, expanded + PREFIX, FE_BYTES);
    start_hash(&state, text, first, second, &print);
    finish_hash(out, &state);
    fe_sub(seen, &print.value, seen);
}

static PKM4_OWN_FRAME void encode_multiple(uint8_t bytes[PART], const scalar *k) {
    projective_point point;
    EDDSA(multiply_base)(&point, k);
    EDDSA(point_encode)(bytes, &point);
}

/* FNV-1a. Each step is a bijection, so a change to one byte always shows. Zeros do not give 0. */
static PKM4_OWN_FRAME uint32_t tag_of(const uint8_t *expanded) {
    uint32_t tag = 0x811C9DC5;
    for (unsigned k = 0; k < TAG; k++) {
        tag = (tag ^ expanded[k]) * 0x01000193;
    }
    return tag;
}

static PKM4_OWN_FRAME void expand(uint8_t *expanded, const uint8_t seed[PART]) {
    scalar s;
    eddsa_hash_bytes(expanded, seed, PART);
    scalar_clamp(&s, expanded);
    encode_multiple(expanded + PUBLIC_KEY, &s);
    uint32_t tag = tag_of(expanded);
    pkm4_encode(expanded + TAG, sizeof tag, &tag, PKM4_LOWEST_FIRST);
}

static PKM4_OWN_FRAME void derive(uint8_t *public_key, uint8_t *key, const uint8_t *seed) {
    uint8_t expanded[EXPANDED_KEY_BYTES];
    expand(expanded, seed);
    if (public_key) {
        memcpy(expanded + PREFIX, seed, PART);
        memcpy(key, expanded + PREFIX, 2 * PART);
        memcpy(public_key, expanded + PUBLIC_KEY, PART);
    } else {
        memcpy(key, expanded, sizeof expanded);
    }
}

void EDDSA(derive_keys)(uint8_t *public_key, uint8_t *key, const uint8_t *seed) {
    derive(public_key, key, seed);
    pkm4_wipe(EDDSA_STACK_BYTES);
}

/* Any bit in `fault` refuses the signature, in the same time. */
static PKM4_OWN_FRAME int sign(uint8_t *signature, const statement *text, const uint8_t *expanded,
                               uint32_t fault) {
    uint8_t unchecked[2 * PART] = {0};
    scalar s, r, k;
    fe change;
    fe_set(&change, 0);
    hash_once(&r, &change, text, expanded + PREFIX, NULL, expanded);
    encode_multiple(unchecked, &r);
    hash_once(&k, &change, text, unchecked, expanded + PUBLIC_KEY, expanded);
    fault |= (fe_is_zero(&change) ^ 1) | (tag_of(expanded) ^ pkm4_load32(expanded + TAG));
    scalar_clamp(&s, expanded);
    scalar_mul_add(&s, &k, &s, &r);
    pkm4_encode(unchecked + PART, FE_BYTES, s.word, PKM4_LOWEST_FIRST);

    uint32_t is_sound = pkm4_is_zero(&fault, 1);
#pragma GCC unroll 1
    for (unsigned at = 0; at < sizeof unchecked; at++) {
        signature[at] = unchecked[at] & (uint8_t)-is_sound;
    }
    return (int)is_sound - 1;
}

/* With another public key, the same nonce would sign another hash. */
static PKM4_OWN_FRAME int expand_and_sign(uint8_t *signature, const statement *text,
                                          const uint8_t *secret_key) {
    uint8_t expanded[EXPANDED_KEY_BYTES];
    uint32_t fault = 0;
    expand(expanded, secret_key);
#pragma GCC unroll 1
    for (unsigned k = 0; k < PART; k++) {
        fault |= expanded[PUBLIC_KEY + k] ^ secret_key[PART + k];
    }
    return sign(signature, text, expanded, fault);
}

int EDDSA(sign_statement)(uint8_t *signature, const statement *text, const uint8_t *key,
                          bool is_expanded) {
    int status =
        is_expanded ? sign(signature, text, key, 0) : expand_and_sign(signature, text, key);
    pkm4_wipe(EDDSA_STACK_BYTES);
    return status;
}

/* Anyone can sign anything for a point of low order, and one of those is encoded as zeros. The
 * points of order 8 are those whose doubles have y = 0. */
static PKM4_OWN_FRAME bool has_low_order(const projective_point *a) {
    fe product, square, other;
    fe_mul(&product, &a->x, &a->y);
    if (COFACTOR_BITS == 3) {
        fe_sqr(&square, &a->x);
        fe_sqr(&other, &a->y);
        fe_add(&square, &square, &other);
        fe_mul(&product, &product, &square);
    }
    return fe_is_zero(&product);
}

/* Returns 0 if the signature is valid, given its hash k, and else -1. */
static PKM4_OWN_FRAME int check(const uint8_t *signature, const scalar *k,
                                const uint8_t *public_key) {
    scalar s;
    projective_point r, a;
    pkm4_decode(s.word, FE_WORDS, signature + PART, FE_BYTES, PKM4_LOWEST_FIRST);
    bool is_valid = ((int)FE_BYTES == PART || !signature[2 * PART - 1]) && scalar_is_reduced(&s) &&
                    EDDSA(point_decode)(&r, signature) && EDDSA(point_decode)(&a, public_key) &&
                    !has_low_order(&a) && EDDSA(equation_holds)(&s, &r, k, &a);
    return is_valid ? 0 : -1;
}

void EDDSA(start_check)(eddsa_hash *state, const statement *text, const uint8_t *signature,
                        const uint8_t *public_key) {
    start_hash(state, text, signature, public_key, NULL);
}

int EDDSA(finish_check)(eddsa_hash *state, const uint8_t *signature, const uint8_t *public_key) {
    scalar k;
    finish_hash(&k, state);
    return check(signature, &k, public_key);
}

static PKM4_OWN_FRAME void hash(scalar *k, const statement *text, const uint8_t *signature,
                                const uint8_t *public_key) {
    eddsa_hash state;
    start_hash(&state, text, signature, public_key, NULL);
    finish_hash(k, &state);
}

int EDDSA(verify_statement)(const uint8_t *signature, const statement *text,
                            const uint8_t *public_key) {
    scalar k;
    hash(&k, text, signature, public_key);
    return check(signature, &k, public_key);
}
