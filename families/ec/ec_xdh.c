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

/* Without a peer's key, it takes the base point. */
static PKM4_OWN_FRAME uint32_t multiply_and_encode(uint8_t *out, const uint8_t *peer_key,
                                                   const uint8_t *secret_key) {
    scalar k;
    montgomery_point product;
    scalar_clamp(&k, secret_key);
    if (peer_key) {
        pkm4_decode(product.x.word, FE_WORDS, peer_key, FE_BYTES, PKM4_LOWEST_FIRST);
        product.x.word[FE_WORDS - 1] &= UINT32_MAX >> IGNORES_TOP_BIT;
        XDH(multiply)(&product, &k, &product.x);
    } else {
        XDH(multiply_base)(&product, &k);
    }
    return encode(out, &product);
}

static PKM4_OWN_FRAME int refuse(volatile uint8_t out[FE_BYTES]) {
#pragma GCC unroll 1
    for (unsigned k = 0; k < FE_BYTES; k++) {
        out[k] = 0;
    }
    return -1;
}

static PKM4_OWN_FRAME int run(uint8_t *out, const uint8_t *peer_key, const uint8_t *secret_key) {
    if (!ec_claim()) {
        return refuse(out);
    }
    uint32_t is_zero = multiply_and_encode(out, peer_key, secret_key);
    ec_wipe(XDH_STACK_BYTES);
    crypto_declassify(&is_zero, sizeof is_zero); /* the peer knows its key's order */
    return -(int)is_zero;
}

int XDH(public_key)(uint8_t public_key[FE_BYTES], const uint8_t secret_key[FE_BYTES]) {
    return run(public_key, NULL, secret_key);
}

int XDH(shared_secret)(uint8_t shared[FE_BYTES], const uint8_t peer_key[FE_BYTES],
                       const uint8_t secret_key[FE_BYTES]) {
    return run(shared, peer_key, secret_key);
}

#ifdef XDH_HAS_KEY_PAIR
#include "randombytes.h"

/* The wipe also reaches what randombytes left, so it runs even if that fails. */
int XDH(key_pair)(uint8_t public_key[FE_BYTES], uint8_t secret_key[FE_BYTES]) {
    int failed = randombytes(secret_key, FE_BYTES);
    if (run(public_key, NULL, secret_key) || failed) {
        refuse(secret_key);
        return refuse(public_key);
    }
    return 0;
}
#endif
