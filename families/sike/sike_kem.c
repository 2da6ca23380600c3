/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* sk = z | k | pk, where z stands in for the message of a rejected ciphertext.
 * ct = the sender's key | the message m under a mask. */
#include "sike_kem.h"

#include <string.h>

#include "fips202.h"
#include "pkm4_secrets.h"
#include "randombytes.h"
#include "sike_sidh.h"

/* The deepest that an operation goes, with room for other compilers and flags. */
#define STACK_BYTES ((2 * SIKE_CHAIN_DEPTH + 28) * sizeof(fp2) + 640)

enum { M = SIKE_MESSAGE_BYTES, KEY = SIKE_SIDH_KEY_BYTES };

/* SHAKE256(m | rest) */
static PKM4_OWN_FRAME void hash(uint8_t *out, size_t size, const uint8_t m[M], const uint8_t *rest,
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

/* 0xFF in the low byte if the keys differ, else 0. The compiler must not learn that. */
static uint32_t differ(const uint8_t a[KEY], const uint8_t b[KEY]) {
    uint32_t difference = 0;
    for (unsigned k = 0; k < KEY; k++) {
        difference |= a[k] ^ b[k];
    }
    return pkm4_opaque(-difference >> 8);
}

static PKM4_OWN_FRAME int keypair(uint8_t *pk, uint8_t *sk) {
    uint8_t *k = sk + M;
    if (randombytes(sk, M) || randombytes(k, SIKE_SCALAR3_BYTES)) {
        return -1;
    }
    k[SIKE_SCALAR3_BYTES - 1] &= 0xFF >> (8 * SIKE_SCALAR3_BYTES - SIKE_SCALAR3_BITS);
    sike_sidh_key3(pk, k);
    memcpy(k + SIKE_SCALAR3_BYTES, pk, KEY);
    return 0;
}

static PKM4_OWN_FRAME int encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    uint8_t m[M], r[SIKE_SCALAR2_BYTES], j[SIKE_FP2_BYTES];
    if (randombytes(m, M)) {
        return -1;
    }
    hash(r, sizeof r, m, pk, KEY);
    sike_sidh_key2(ct, r);
    sike_sidh_shared2(j, pk, r);
    mask(ct + KEY, m, j);
    hash(ss, M, m, ct, SIKE_CIPHERTEXT_BYTES);
    return 0;
}

static PKM4_OWN_FRAME void decapsulate(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    const uint8_t *z = sk, *k = z + M, *pk = k + SIKE_SCALAR3_BYTES;
    uint8_t m[M], r[SIKE_SCALAR2_BYTES], key[KEY], *j = key;
    sike_sidh_shared3(j, ct, k);
    mask(m, ct + KEY, j);
    hash(r, sizeof r, m, pk, KEY);
    sike_sidh_key2(key, r);
    uint32_t reject = differ(key, ct);
    for (unsigned i = 0; i < M; i++) {
        m[i] ^= (m[i] ^ z[i]) & reject;
    }
    hash(ss, M, m, ct, SIKE_CIPHERTEXT_BYTES);
}

int sike_keypair(uint8_t *pk, uint8_t *sk) {
    int status = keypair(pk, sk);
    pkm4_wipe(STACK_BYTES);
    return status;
}

int sike_encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    int status = encapsulate(ct, ss, pk);
    pkm4_wipe(STACK_BYTES);
    return status;
}

void sike_decapsulate(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    decapsulate(ss, ct, sk);
    pkm4_wipe(STACK_BYTES);
}
