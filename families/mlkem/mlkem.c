/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* FIPS 203, sections 6 and 7: the Fujisaki-Okamoto transform of K-PKE. */
#include "crypto_declassify.h"
#include "fips202.h"
#include "mlkem_steps.h"
#include "pkm4_bytes.h"

/* Apart, so that their states take no stack during K-PKE. */
PKM4_OWN_FRAME void MLKEM(hash_h)(uint8_t out[32], const uint8_t *pk) {
    sha3_256(out, pk, MLKEM_PUBLIC_KEY_BYTES);
}

PKM4_OWN_FRAME void MLKEM(hash_g)(uint8_t out[64], const uint8_t *in, unsigned size) {
    sha3_512(out, in, size);
}

/* Adding 4096 - q to two fields of 12 bits carries out of one that is q or more. */
PKM4_OWN_FRAME bool MLKEM(is_reduced)(const uint8_t *vector) {
    const uint32_t excess = UINT32_C(0x1001) * (4096 - MLKEM_Q);
    uint32_t carries = 0;
#pragma GCC unroll 8
    for (const uint8_t *at = vector; at != vector + MLKEM_VECTOR_BYTES; at += 3) {
        uint32_t two = pkm4_load32(at);
        carries |= (two + excess) ^ two ^ excess;
    }
    return !(carries & 0x1001000);
}

static PKM4_OWN_FRAME void keypair(uint8_t *pk, uint8_t *sk, const uint8_t *seed) {
    MLKEM(pke_keypair)(pk, sk, seed, NULL);
    crypto_declassify(pk, MLKEM_PUBLIC_KEY_BYTES);
    memcpy(sk + SK_PUBLIC_KEY, pk, MLKEM_PUBLIC_KEY_BYTES);
    MLKEM(hash_h)(sk + SK_HASH, pk);
    memcpy(sk + SK_Z, seed + 32, 32);
}

static PKM4_OWN_FRAME void encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                                       const uint8_t *m) {
    uint8_t derived[64];
    memcpy(derived, m, 32);
    MLKEM(hash_h)(derived + 32, pk);
    MLKEM(hash_g)(derived, derived, 64);
    memcpy(ss, derived, 32);
    MLKEM(pke_encrypt)(ct, pk, m, derived + 32);
}

static PKM4_OWN_FRAME void rejection_key(uint8_t key[32], const uint8_t z[32], const uint8_t *ct) {
    shake256incctx j;
    shake256_inc_init(&j);
    shake256_inc_absorb(&j, z, 32);
    shake256_inc_absorb(&j, ct, MLKEM_CIPHERTEXT_BYTES);
    shake256_inc_finalize(&j);
    shake256_inc_squeeze(key, 32, &j);
    shake256_inc_ctx_release(&j);
}

PKM4_OWN_FRAME void MLKEM(choose_key)(uint8_t ss[32], uint8_t derived[DERIVED_BYTES],
                                      uint32_t difference, const uint8_t z[32], const uint8_t *ct) {
    uint8_t *rejection = derived + R;
    rejection_key(rejection, z, ct);
    uint8_t is_genuine = (uint8_t)pkm4_opaque(((difference | -difference) >> 31) - 1);
    for (unsigned k = 0; k < 32; k++) {
        ss[k] = rejection[k] ^ (is_genuine & (rejection[k] ^ derived[KEY + k]));
    }
}

static PKM4_OWN_FRAME void decapsulate(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    uint8_t derived[DERIVED_BYTES];
    MLKEM(pke_decrypt)(derived + M, sk, ct);
    memcpy(derived + HASH, sk + SK_HASH, 32);
    MLKEM(hash_g)(derived + KEY, derived + M, 64);
    uint32_t difference = MLKEM(pke_difference)(ct, sk + SK_PUBLIC_KEY, derived + M, derived + R);
    MLKEM(choose_key)(ss, derived, difference, sk + SK_Z, ct);
}

void MLKEM(keypair_from_seed)(uint8_t *pk, uint8_t *sk, const uint8_t seed[64]) {
    keypair(pk, sk, seed);
    pkm4_wipe(MLKEM_KEYPAIR_STACK);
}

int MLKEM(encapsulate)(uint8_t *ct, uint8_t ss[32], const uint8_t *pk, const uint8_t m[32]) {
    if (!MLKEM(is_reduced)(pk)) {
        return -1;
    }
    encapsulate(ct, ss, pk, m);
    pkm4_wipe(MLKEM_ENCAPSULATE_STACK);
    return 0;
}

void MLKEM(decapsulate)(uint8_t ss[32], const uint8_t *ct, const uint8_t *sk) {
    decapsulate(ss, ct, sk);
    pkm4_wipe(MLKEM_DECAPSULATE_STACK);
}

int MLKEM(check_public_key)(const uint8_t *pk) {
    return MLKEM(is_reduced)(pk) ? 0 : -1;
}

int MLKEM(check_secret_key)(const uint8_t *sk) {
    uint8_t hash[32]; /* of the public key, and so no secret */
    MLKEM(hash_h)(hash, sk + SK_PUBLIC_KEY);
    return memcmp(hash, sk + SK_HASH, 32) ? -1 : 0;
}
