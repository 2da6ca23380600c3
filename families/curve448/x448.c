/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "x448.h"

#include "crypto_declassify.h"
#include "curve448_wipe.h"
#include "x448_multiply.h"

static void clamp(fe448 *k, const uint8_t scalar[X448_BYTES]) {
    fe448_decode(k, scalar);
    k->word[0] &= ~3u;
    k->word[FE448_WORDS - 1] |= UINT32_C(1) << 31;
}

/* Returns 1 if the point's u is zero, as it is also taken to be at infinity. */
static CURVE448_ONE_COPY uint32_t encode(uint8_t u[X448_BYTES], x448_point *point) {
    fe448_invert(&point->z, &point->z);
    fe448_mul(&point->x, &point->x, &point->z);
    uint32_t is_zero = fe448_is_zero(&point->x); /* which also reduces it */
    fe448_encode(u, &point->x);
    return is_zero;
}

static PKM4_OWN_FRAME void multiply_base(uint8_t *out, const uint8_t *scalar) {
    fe448 k;
    x448_point product;
    clamp(&k, scalar);
    x448_multiply_base(&product, k.word);
    encode(out, &product);
}

static PKM4_OWN_FRAME uint32_t multiply(uint8_t *out, const uint8_t *scalar, const uint8_t *point) {
    fe448 k, u;
    x448_point product;
    clamp(&k, scalar);
    fe448_decode(&u, point);
    x448_multiply(&product, k.word, &u);
    return encode(out, &product);
}

void x448_public_key(uint8_t public_key[X448_BYTES], const uint8_t secret_key[X448_BYTES]) {
    multiply_base(public_key, secret_key);
    curve448_wipe(X448_STACK_BYTES);
}

int x448_shared_secret(uint8_t shared[X448_BYTES], const uint8_t peer_key[X448_BYTES],
                       const uint8_t secret_key[X448_BYTES]) {
    uint32_t is_zero = multiply(shared, secret_key, peer_key);
    curve448_wipe(X448_STACK_BYTES);
    crypto_declassify(&is_zero, sizeof is_zero); /* the peer knows its key's order */
    return -(int)is_zero;
}
