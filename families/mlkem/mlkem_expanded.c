/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Keys that keep what every use would compute again: the matrix, the decoded vectors and the hash.
 */
#include "crypto_declassify.h"
#include "mlkem_steps.h"
#include "pkm4_bytes.h"

/* A secret key continues where a public one ends. Every folder writes the same bytes. */
enum {
    AT_HASH = 4,
    AT_MATRIX = AT_HASH + 32,
    AT_T = AT_MATRIX + MLKEM_K * MLKEM_ROW_BYTES,
    PUBLIC_BYTES = AT_T + MLKEM_ROW_BYTES,
    AT_S = PUBLIC_BYTES,
    AT_Z = AT_S + MLKEM_ROW_BYTES,
    SECRET_BYTES = AT_Z + 32,
};

_Static_assert(PUBLIC_BYTES == MLKEM_EXPANDED_PUBLIC_BYTES &&
                   SECRET_BYTES == MLKEM_EXPANDED_SECRET_BYTES,
               "the header's sizes");

/* The first four bytes name the scheme, the set, the version of this layout and the kind of key. */
static const uint8_t public_tag[] = {'K', MLKEM_K, 1, 'p'}, secret_tag[] = {'K', MLKEM_K, 1, 's'};

static bool has_tag(const uint8_t *expanded, const uint8_t tag[4]) {
    uint32_t found = pkm4_load32(expanded);
    crypto_declassify(&found, sizeof found);
    return found == pkm4_load32(tag);
}

static PKM4_OWN_FRAME void expand_public_half(uint8_t *expanded, const uint8_t *pk) {
    uint8_t rho[32];
    memcpy(rho, pk + MLKEM_VECTOR_BYTES, sizeof rho);
    crypto_declassify(rho, sizeof rho);
    MLKEM(pke_expand_matrix)(expanded + AT_MATRIX, rho);
    MLKEM(pke_expand_vector)(expanded + AT_T, pk);
    MLKEM(hash_h)(expanded + AT_HASH, pk);
}

static void add_secret_half(uint8_t *expanded, const uint8_t *dk, const uint8_t z[32]) {
    MLKEM(pke_expand_vector)(expanded + AT_S, dk);
    memcpy(expanded + AT_Z, z, 32);
    memcpy(expanded, secret_tag, sizeof secret_tag);
}

/* Beyond the checks of section 7, the key must decrypt what it encrypts. Its hash is the message.
 */
static PKM4_OWN_FRAME bool is_sound(const uint8_t *expanded, const uint8_t *sk) {
    uint8_t ct[MLKEM_CIPHERTEXT_BYTES], m[32];
    const uint8_t *hash = expanded + AT_HASH;
    uint32_t faults = !MLKEM(is_reduced)(sk);
    faults |= !MLKEM(is_reduced)(sk + SK_PUBLIC_KEY);
    MLKEM(pke_encrypt_expanded)(ct, expanded + AT_MATRIX, hash, hash);
    MLKEM(pke_decrypt_expanded)(m, expanded + AT_S, ct);
    for (unsigned k = 0; k < sizeof m; k++) {
        faults |= (uint32_t)((m[k] ^ hash[k]) | (sk[SK_HASH + k] ^ hash[k]));
    }
    faults = -faults >> 31;
    crypto_declassify(&faults, sizeof faults);
    return !faults;
}

static PKM4_OWN_FRAME int expand_secret_key(uint8_t *expanded, const uint8_t *sk) {
    memset(expanded, 0, SECRET_BYTES);
    expand_public_half(expanded, sk + SK_PUBLIC_KEY);
    add_secret_half(expanded, sk, sk + SK_Z);
    if (!is_sound(expanded, sk)) {
        memset(expanded, 0, SECRET_BYTES);
        return -1;
    }
    return 0;
}

static PKM4_OWN_FRAME void keypair(uint8_t *pk, uint8_t *expanded, const uint8_t *seed) {
    uint8_t dk[MLKEM_VECTOR_BYTES];
    memset(expanded, 0, SECRET_BYTES);
    MLKEM(pke_keypair)(pk, dk, seed, expanded + AT_MATRIX);
    crypto_declassify(pk, MLKEM_PUBLIC_KEY_BYTES);
    MLKEM(pke_expand_vector)(expanded + AT_T, pk);
    MLKEM(hash_h)(expanded + AT_HASH, pk);
    add_secret_half(expanded, dk, seed + 32);
}

static PKM4_OWN_FRAME int encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *expanded,
                                      const uint8_t *m) {
    uint8_t derived[64];
    if (!has_tag(expanded, public_tag) && !has_tag(expanded, secret_tag)) {
        return -1;
    }
    memcpy(derived, m, 32);
    memcpy(derived + 32, expanded + AT_HASH, 32);
    MLKEM(hash_g)(derived, derived, 64);
    memcpy(ss, derived, 32);
    MLKEM(pke_encrypt_expanded)(ct, expanded + AT_MATRIX, m, derived + 32);
    return 0;
}

static PKM4_OWN_FRAME int decapsulate(uint8_t *ss, const uint8_t *ct, const uint8_t *expanded) {
    uint8_t derived[DERIVED_BYTES];
    if (!has_tag(expanded, secret_tag)) {
        return -1;
    }
    MLKEM(pke_decrypt_expanded)(derived + M, expanded + AT_S, ct);
    memcpy(derived + HASH, expanded + AT_HASH, 32);
    MLKEM(hash_g)(derived + KEY, derived + M, 64);
    uint32_t difference =
        MLKEM(pke_difference_expanded)(ct, expanded + AT_MATRIX, derived + M, derived + R);
    MLKEM(choose_key)(ss, derived, difference, expanded + AT_Z, ct);
    return 0;
}

int MLKEM(expand_public_key)(uint8_t *expanded, const uint8_t *pk) {
    memset(expanded, 0, PUBLIC_BYTES);
    if (!MLKEM(is_reduced)(pk)) {
        return -1;
    }
    expand_public_half(expanded, pk);
    memcpy(expanded, public_tag, sizeof public_tag);
    return 0;
}

int MLKEM(expand_secret_key)(uint8_t *expanded, const uint8_t *sk) {
    int status = expand_secret_key(expanded, sk);
    pkm4_wipe(MLKEM_EXPANDED_STACK + MLKEM_CIPHERTEXT_BYTES);
    return status;
}

void MLKEM(keypair_expanded_from_seed)(uint8_t *pk, uint8_t *expanded, const uint8_t seed[64]) {
    keypair(pk, expanded, seed);
    pkm4_wipe(MLKEM_KEYPAIR_STACK + MLKEM_VECTOR_BYTES + 64);
}

int MLKEM(encapsulate_expanded)(uint8_t *ct, uint8_t ss[32], const uint8_t *expanded,
                                const uint8_t m[32]) {
    int status = encapsulate(ct, ss, expanded, m);
    pkm4_wipe(MLKEM_EXPANDED_STACK);
    return status;
}

int MLKEM(decapsulate_expanded)(uint8_t ss[32], const uint8_t *ct, const uint8_t *expanded) {
    int status = decapsulate(ss, ct, expanded);
    pkm4_wipe(MLKEM_EXPANDED_STACK);
    return status;
}
