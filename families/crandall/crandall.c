/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Key exchange as in RFC 7748, on any of the family's curves. */
#include "crandall_config.h"
#include "crandall_ladder.h"
#include "crypto_declassify.h"
#include "pkm4_secrets.h"
#include "randombytes.h"

#include <string.h>

static void clamp(fe *k, const uint8_t scalar[FE_BYTES]) {
    fe_decode(k, scalar);
    k->word[0] &= UINT32_MAX << CLEARED_BITS;
    k->word[FE_WORDS - 1] &= UINT32_MAX >> FE_SPARE_BITS;
    k->word[FE_WORDS - 1] |= UINT32_C(1) << (31 - FE_SPARE_BITS);
}

/* Returns 1 if the point's u is zero, as it is also taken to be at infinity. */
static PKM4_OWN_FRAME uint32_t encode(uint8_t u[FE_BYTES], montgomery_point *point) {
    uint32_t any = 0;
    fe_invert(&point->z, &point->z);
    fe_mul(&point->x, &point->x, &point->z);
    fe_reduce(&point->x);
    fe_encode(u, &point->x);
    for (unsigned k = 0; k < FE_WORDS; k++) {
        any |= point->x.word[k];
    }
    return ~(any | -any) >> 31;
}

static PKM4_OWN_FRAME void make_public_key(uint8_t *out, const uint8_t *scalar) {
    fe k;
    montgomery_point product;
    clamp(&k, scalar);
    CURVE(multiply_base)(&product, &k);
    encode(out, &product);
}

static PKM4_OWN_FRAME uint32_t make_secret(uint8_t *out, const uint8_t *point,
                                           const uint8_t *scalar) {
    fe k;
    montgomery_point product;
    clamp(&k, scalar);
    fe_decode(&product.x, point);
    product.x.word[FE_WORDS - 1] &= UINT32_MAX >> IGNORES_TOP_BIT;
    CURVE(multiply)(&product, &k, &product.x);
    return encode(out, &product);
}

static PKM4_OWN_FRAME int refuse(uint8_t out[FE_BYTES]) {
    memset(out, 0, FE_BYTES);
    return -1;
}

int CURVE(key_pair)(uint8_t public_key[FE_BYTES], uint8_t secret_key[FE_BYTES]) {
    if (!claim()) {
        refuse(secret_key);
        return refuse(public_key);
    }
    int failed = randombytes(secret_key, FE_BYTES) != 0;
    if (!failed) {
        make_public_key(public_key, secret_key);
    }
    wipe();
    return -failed;
}

int CURVE(public_key)(uint8_t public_key[FE_BYTES], const uint8_t secret_key[FE_BYTES]) {
    if (!claim()) {
        return refuse(public_key);
    }
    make_public_key(public_key, secret_key);
    wipe();
    return 0;
}

int CURVE(shared_secret)(uint8_t shared[FE_BYTES], const uint8_t peer_key[FE_BYTES],
                         const uint8_t secret_key[FE_BYTES]) {
    if (!claim()) {
        return refuse(shared);
    }
    uint32_t is_zero = make_secret(shared, peer_key, secret_key);
    wipe();
    crypto_declassify(&is_zero, sizeof is_zero); /* the peer knows its key's order */
    return -(int)is_zero;
}
