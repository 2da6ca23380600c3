/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "sikec_kem.h"

#include <string.h>

#include "fips202.h"
#include "pkm4_secrets.h"
#include "randombytes.h"
#include "sikec_shared.h"
#include "sikec_trail.h"

/* The deepest that it goes, with room for other compilers and flags. */
#define DECAPSULATE_STACK ((2 * SIKE_CHAIN_DEPTH + 26) * sizeof(fp2) + 1024)

enum { M = SIKE_MESSAGE_BYTES };

typedef struct {
    uint8_t z[M]; /* stands in for the message of a rejected ciphertext */
    uint8_t k[SIKEC_SCALAR2_BYTES];
    sikec_public_key public_key;
    uint8_t generator[SIKE_FP2_BYTES];
} secret_key;

typedef struct {
    sikec_sender_key key;
    uint8_t masked_message[M];
} ciphertext;

/* SHAKE256(m | rest) */
static PKM4_OWN_FRAME void hash(uint8_t *out, size_t size, const uint8_t m[M], const void *rest,
                                size_t rest_size) {
    shake256incctx state;
    shake256_inc_init(&state);
    shake256_inc_absorb(&state, m, M);
    shake256_inc_absorb(&state, rest, rest_size);
    shake256_inc_finalize(&state);
    shake256_inc_squeeze(out, size, &state);
    shake256_inc_ctx_release(&state);
}

/* out = in xor SHAKE256(j) */
static PKM4_OWN_FRAME void mask(uint8_t out[M], const uint8_t in[M], const uint8_t *j) {
    uint8_t pad[M]; /* `out` may be public */
    shake256(pad, M, j, SIKE_FP2_BYTES);
    for (unsigned k = 0; k < M; k++) {
        out[k] = in[k] ^ pad[k];
    }
}

/* Three times the low SIKEC_HASH_BITS bits of SHAKE256(m | pk). */
static void derive_scalar(uint8_t r[SIKEC_SCALAR3_BYTES], const uint8_t m[M],
                          const sikec_public_key *pk) {
    enum { BYTES = (SIKEC_HASH_BITS + 7) / 8 };
    memset(r, 0, SIKEC_SCALAR3_BYTES);
    hash(r, BYTES, m, pk, sizeof *pk);
    r[BYTES - 1] &= 0xFF >> (8 * BYTES - SIKEC_HASH_BITS);
    for (unsigned k = 0, sum = 0; k < SIKEC_SCALAR3_BYTES; k++, sum >>= 8) {
        r[k] = (uint8_t)(sum += 3u * r[k]);
    }
}

static PKM4_OWN_FRAME int keypair(sikec_public_key *pk, secret_key *sk) {
    if (randombytes(sk->z, M) || randombytes(sk->k, sizeof sk->k)) {
        return -1;
    }
    sk->k[0] &= 0xFE;
    sk->k[sizeof sk->k - 1] &= 0xFF >> (8 * sizeof sk->k - SIKE_EA);
    sikec_compress2(pk, sk->generator, sk->k);
    sk->public_key = *pk;
    return 0;
}

static PKM4_OWN_FRAME int encapsulate(ciphertext *ct, uint8_t *ss, const sikec_public_key *pk) {
    uint8_t m[M], r[SIKEC_SCALAR3_BYTES], j[SIKE_FP2_BYTES];
    if (randombytes(m, M)) {
        return -1;
    }
    derive_scalar(r, m, pk);
    sikec_compress3(&ct->key, r);
    sikec_shared3(j, pk, r);
    mask(ct->masked_message, m, j);
    hash(ss, M, m, ct, sizeof *ct);
    return 0;
}

static PKM4_OWN_FRAME void decapsulate(uint8_t *ss, const ciphertext *ct, const secret_key *sk) {
    uint8_t m[M] = {0}, r[SIKEC_SCALAR3_BYTES], j[SIKE_FP2_BYTES];
    sikec_claim claim;
    uint32_t reject = UINT32_MAX;
    if (sikec_shared2(j, &claim, &ct->key, sk->k)) {
        mask(m, ct->masked_message, j);
        derive_scalar(r, m, &sk->public_key);
        reject = sikec_confirm(&claim, sk->generator, r) - 1;
    }
    reject = pkm4_opaque(reject);
    for (unsigned k = 0; k < M; k++) {
        m[k] ^= (m[k] ^ sk->z[k]) & reject;
    }
    hash(ss, M, m, ct, sizeof *ct);
}

int sikec_keypair(uint8_t *pk, uint8_t *sk) {
    int status = keypair((sikec_public_key *)pk, (secret_key *)sk);
    pkm4_wipe(SIKEC_KEYPAIR_STACK);
    return status;
}

int sikec_encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    int status = encapsulate((ciphertext *)ct, ss, (const sikec_public_key *)pk);
    pkm4_wipe(SIKEC_ENCAPSULATE_STACK);
    return status;
}

void sikec_decapsulate(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    decapsulate(ss, (const ciphertext *)ct, (const secret_key *)sk);
    pkm4_wipe(DECAPSULATE_STACK);
}
