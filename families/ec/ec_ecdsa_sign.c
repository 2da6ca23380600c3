/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* ECDSA's signing (FIPS 186-5, 6.4.1), with the nonces of RFC 6979 and its names. */
#include "ec_ecdsa.h"

#include <string.h>

#include "crypto_declassify.h"
#include "sha2.h"

enum { BLOCK = HASH_BYTES > 32 ? 128 : 64, FRESH_BYTES = 32 };

/* Section 3.2's generator. Its key is kept as the two hashes that have absorbed it, and the rest is
 * laid out as it is hashed. The key and the digest are read once, into this. */
typedef struct {
    HASH(ctx) keyed[2];
    uint8_t v[HASH_BYTES], separator, x[FE_BYTES], h[FE_BYTES], fresh[FRESH_BYTES];
} generator;

static PKM4_OWN_FRAME void set_key(generator *g, uint32_t key[BLOCK / 4]) {
    for (unsigned side = 0; side < 2; side++) {
        for (unsigned k = 0; k < BLOCK / 4; k++) {
            key[k] ^= 0x01010101u * (side ? 0x36 ^ 0x5C : 0x36);
        }
        HASH(_inc_init)(&g->keyed[side]);
        HASH(_inc_blocks)(&g->keyed[side], (const uint8_t *)key, 1);
    }
}

/* Of V and so many of the bytes after it. */
static PKM4_OWN_FRAME void hmac(uint8_t out[HASH_BYTES], const generator *g, size_t more) {
    HASH(ctx) state = g->keyed[0];
    HASH(_inc_finalize)(out, &state, (const uint8_t *)g + offsetof(generator, v),
                        HASH_BYTES + more);
    state = g->keyed[1];
    HASH(_inc_finalize)(out, &state, out, HASH_BYTES);
}

/* K = HMAC(V and what follows), and then V = HMAC(V). With nothing to follow, K becomes zero. */
static PKM4_OWN_FRAME void update(generator *g, uint8_t separator, size_t more) {
    uint32_t key[BLOCK / 4] = {0};
    g->separator = separator;
    if (more) {
        hmac((uint8_t *)key, g, more);
    }
    set_key(g, key);
    if (more) {
        hmac(g->v, g, 0);
    }
}

static PKM4_OWN_FRAME void next_candidate(uint8_t k[FE_BYTES], generator *g) {
    uint8_t t[(FE_BYTES + HASH_BYTES - 1) / HASH_BYTES * HASH_BYTES];
    for (unsigned at = 0; at < sizeof t; at += HASH_BYTES) {
        hmac(g->v, g, 0);
        memcpy(t + at, g->v, HASH_BYTES);
    }
    CURVE(leftmost_bits)(k, t, sizeof t);
}

static PKM4_OWN_FRAME void x_of_multiple(scalar *r, const uint8_t k[FE_BYTES]) {
    affine_point point;
    CURVE(multiply_base)(&point, k);
    fe_reduce(&point.x, &point.x);
    memcpy(r, &point.x, sizeof *r);
    CURVE(reduce_once)(r->word, scalar_order.word);
}

/* Returns whether k gives a signature. */
static PKM4_OWN_FRAME int try_nonce(uint8_t *signature, const uint8_t *k, const uint8_t *x,
                                    const scalar *h) {
    scalar r, s, inverse;
    x_of_multiple(&r, k);
    CURVE(scalar_of)(&s, x);
    scalar_mul_add(&s, &s, &r, h);
    CURVE(scalar_inverse)(&inverse, k);
    scalar_mul_add(&s, &s, &inverse, NULL);
    CURVE(write)(signature, r.word);
    CURVE(write)(signature + FE_BYTES, s.word);
    uint32_t is_zero = pkm4_is_zero(r.word, FE_WORDS) | pkm4_is_zero(s.word, FE_WORDS);
    crypto_declassify(&is_zero, sizeof is_zero);
    return !is_zero;
}

static PKM4_OWN_FRAME int sign(uint8_t *out, const uint8_t *digest, size_t digest_size,
                               const uint8_t *secret_key, const uint8_t *fresh) {
    generator g;
    scalar h;
    uint8_t k[FE_BYTES], signature[2 * FE_BYTES];
    memcpy(g.x, secret_key, FE_BYTES);
    if (!CURVE(is_in_range)(g.x)) {
        memset(out, 0, sizeof signature);
        return -1;
    }
    CURVE(leftmost_bits)(g.h, digest, digest_size);
    CURVE(scalar_of)(&h, g.h);
    CURVE(write)(g.h, h.word);
    size_t seed_size = 1 + 2 * FE_BYTES;
    if (fresh) { /* the additional input of section 3.6 */
        memcpy(g.fresh, fresh, FRESH_BYTES);
        seed_size += FRESH_BYTES;
    }

    memset(g.v, 1, HASH_BYTES);
    update(&g, 0, 0);
    update(&g, 0, seed_size);
    update(&g, 1, seed_size);
    for (next_candidate(k, &g); !CURVE(is_in_range)(k) || !try_nonce(signature, k, g.x, &h);
         next_candidate(k, &g)) {
        update(&g, 0, 1);
    }
    memcpy(out, signature, sizeof signature);
    return 0;
}

int CURVE(sign_digest)(uint8_t signature[2 * FE_BYTES], const uint8_t *digest, size_t digest_size,
                       const uint8_t secret_key[FE_BYTES], const uint8_t *rnd) {
    int status = sign(signature, digest, digest_size, secret_key, rnd);
    pkm4_wipe(SIGN_STACK_BYTES);
    return status;
}
