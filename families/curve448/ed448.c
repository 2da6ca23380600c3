/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* RFC 8032, sections 5.2.5 to 5.2.7, with its names. */
#include "ed448.h"

#include <string.h>

#include "curve448_wipe.h"
#include "ed448_encoding.h"
#include "ed448_equation.h"
#include "fips202.h"

enum { PART = 57, DIGEST = 2 * PART };

typedef struct {
    const uint8_t *message, *context;
    size_t message_size, context_size;
} statement;

static void absorb(shake256incctx *state, const uint8_t *bytes, size_t size) {
    if (size) {
        shake256_inc_absorb(state, bytes, size);
    }
}

/* SHAKE256(dom4(0, context) | first | second | message) mod L. There may be no second part. */
static PKM4_OWN_FRAME void hash(ed448_scalar *out, const statement *text, const uint8_t first[PART],
                                const uint8_t *second) {
    const uint8_t dom4[] = {'S', 'i', 'g', 'E', 'd', '4', '4', '8', 0, (uint8_t)text->context_size};
    uint8_t digest[DIGEST];
    shake256incctx state;
    shake256_inc_init(&state);
    absorb(&state, dom4, sizeof dom4);
    absorb(&state, text->context, text->context_size);
    absorb(&state, first, PART);
    absorb(&state, second, second ? PART : 0);
    absorb(&state, text->message, text->message_size);
    shake256_inc_finalize(&state);
    shake256_inc_squeeze(digest, sizeof digest, &state);
    shake256_inc_ctx_release(&state);
    ed448_scalar_decode(out, digest, sizeof digest);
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

void ed448_keypair_from_seed(uint8_t public_key[ED448_PUBLIC_KEY_BYTES],
                             uint8_t secret_key[ED448_SECRET_KEY_BYTES],
                             const uint8_t seed[ED448_SEED_BYTES]) {
    memmove(secret_key, seed, ED448_SEED_BYTES);
    derive_public_key(secret_key + ED448_SEED_BYTES, secret_key);
    memmove(public_key, secret_key + ED448_SEED_BYTES, ED448_PUBLIC_KEY_BYTES);
    curve448_wipe(ED448_STACK_BYTES);
}

int ed448_sign(uint8_t signature[ED448_SIGNATURE_BYTES], const uint8_t *message,
               size_t message_size, const uint8_t *context, size_t context_size,
               const uint8_t secret_key[ED448_SECRET_KEY_BYTES]) {
    if (context_size > ED448_MAX_CONTEXT_BYTES) {
        return -1;
    }
    const statement text = {message, context, message_size, context_size};
    sign(signature, &text, secret_key);
    curve448_wipe(ED448_STACK_BYTES);
    return 0;
}

int ed448_verify(const uint8_t signature[ED448_SIGNATURE_BYTES], const uint8_t *message,
                 size_t message_size, const uint8_t *context, size_t context_size,
                 const uint8_t public_key[ED448_PUBLIC_KEY_BYTES]) {
    ed448_scalar s, k;
    ed448_point r, a;
    if (context_size > ED448_MAX_CONTEXT_BYTES || !decode_canonical(&s, signature + PART) ||
        !ed448_point_decode(&r, signature) || !ed448_point_decode(&a, public_key)) {
        return -1;
    }
    const statement text = {message, context, message_size, context_size};
    hash(&k, &text, signature, public_key);
    return ed448_equation_holds(&s, &r, &k, &a) ? 0 : -1;
}
