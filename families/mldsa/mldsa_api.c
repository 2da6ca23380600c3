/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* NIST's names. They are here alone, so that other schemes can link beside the rest. */
#include "api.h"

#include "pkm4_secrets.h"
#include "randombytes.h"

#include <string.h>

/* Covers the random bytes, and the frames between them and the area that is wiped already. */
enum { OUTER_STACK = 256 };

static PKM4_OWN_FRAME int keypair(uint8_t *pk, uint8_t *sk) {
    uint8_t seed[32];
    if (randombytes(seed, sizeof seed)) {
        return -1;
    }
    MLDSA(keypair_from_seed)(pk, sk, seed);
    return 0;
}

static PKM4_OWN_FRAME int sign(uint8_t *sig, const uint8_t *m, size_t mlen, const uint8_t *ctx,
                               size_t ctxlen, const uint8_t *sk) {
    uint8_t rnd[32];
    return randombytes(rnd, sizeof rnd) ? -1 : MLDSA(sign)(sig, m, mlen, ctx, ctxlen, sk, rnd);
}

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    int status = keypair(pk, sk);
    pkm4_wipe(OUTER_STACK);
    return status;
}

int crypto_sign_signature_ctx(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                              const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {
    int status = sign(sig, m, mlen, ctx, ctxlen, sk);
    *siglen = status ? 0 : CRYPTO_BYTES;
    pkm4_wipe(OUTER_STACK);
    return status;
}

int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk) {
    if ((uintptr_t)m < (uintptr_t)sm + CRYPTO_BYTES && (uintptr_t)sm < (uintptr_t)m + mlen) {
        m = memmove(sm + CRYPTO_BYTES, m, mlen); /* out of the signature's way */
    }
    int status = sign(sm, m, mlen, NULL, 0, sk);
    *smlen = status ? 0 : CRYPTO_BYTES + mlen;
    if (!status) {
        memmove(sm + CRYPTO_BYTES, m, mlen);
    }
    pkm4_wipe(OUTER_STACK);
    return status;
}

int crypto_sign_verify_ctx(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                           const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {
    return siglen == CRYPTO_BYTES ? MLDSA(verify)(sig, m, mlen, ctx, ctxlen, pk) : -1;
}

int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk) {
    *mlen = 0;
    if (smlen < CRYPTO_BYTES ||
        MLDSA(verify)(sm, sm + CRYPTO_BYTES, smlen - CRYPTO_BYTES, NULL, 0, pk)) {
        return -1;
    }
    *mlen = smlen - CRYPTO_BYTES;
    memmove(m, sm + CRYPTO_BYTES, *mlen);
    return 0;
}
