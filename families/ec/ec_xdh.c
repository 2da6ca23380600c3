/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Key exchange as in RFC 7748. */
#include "ec_xdh.h"

#include DH_HEADER
#include "crypto_declassify.h"
#include "ec_clamp.h"

PKM4_OWN_FRAME void XDH(multiply)(montgomery_point *product, const scalar *k, const fe *u) {
    ladder_state state; /* (1 : 0) and (u : 1) */
    fe_set(&state.a, 1);
    fe_set(&state.b, 1);
    fe_add(&state.c, u, &state.a);
    fe_sub(&state.d, u, &state.a);
    state.u = *u;
    CURVE(ladder)(&state, k);
    fe_add(&product->x, &state.a, &state.b);
    fe_sub(&product->z, &state.a, &state.b);
}

/* Returns 1 if the point's u is zero, as it is also taken to be at infinity. */
static PKM4_OWN_FRAME uint32_t encode(uint8_t u[FE_BYTES], montgomery_point *point) {
    fe_invert(&point->z, &point->z);
    fe_mul(&point->x, &point->x, &point->z);
    fe_reduce(&point->x, &point->x);
    pkm4_encode(u, FE_BYTES, point->x.word, PKM4_LOWEST_FIRST);
    return pkm4_is_zero(point->x.word, FE_WORDS);
}

static PKM4_OWN_FRAME void make_public_key(uint8_t *out, const uint8_t *secret_key) {
    scalar k;
    montgomery_point product;
    scalar_clamp(&k, secret_key);
    XDH(multiply_base)(&product, &k);
    encode(out, &product);
}

static PKM4_OWN_FRAME uint32_t make_secret(uint8_t *out, const uint8_t *peer_key,
                                           const uint8_t *secret_key) {
    scalar k;
    montgomery_point product;
    scalar_clamp(&k, secret_key);
    pkm4_decode(product.x.word, FE_WORDS, peer_key, FE_BYTES, PKM4_LOWEST_FIRST);
    product.x.word[FE_WORDS - 1] &= UINT32_MAX >> IGNORES_TOP_BIT;
    XDH(multiply)(&product, &k, &product.x);
    return encode(out, &product);
}

static int refuse(uint8_t out[FE_BYTES]) {
    __builtin_memset(out, 0, FE_BYTES);
    return -1;
}

int XDH(public_key)(uint8_t public_key[FE_BYTES], const uint8_t secret_key[FE_BYTES]) {
    if (!ec_claim()) {
        return refuse(public_key);
    }
    make_public_key(public_key, secret_key);
    ec_wipe(XDH_STACK_BYTES);
    return 0;
}

int XDH(shared_secret)(uint8_t shared[FE_BYTES], const uint8_t peer_key[FE_BYTES],
                       const uint8_t secret_key[FE_BYTES]) {
    if (!ec_claim()) {
        return refuse(shared);
    }
    uint32_t is_zero = make_secret(shared, peer_key, secret_key);
    ec_wipe(XDH_STACK_BYTES);
    crypto_declassify(&is_zero, sizeof is_zero); /* the peer knows its key's order */
    return -(int)is_zero;
}
