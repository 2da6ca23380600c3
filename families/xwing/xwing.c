/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "xwing.h"

#include "fips202.h"
#include "mlkem768.h"
#include "pkm4_secrets.h"
#include "x25519.h"

#include <string.h>

/* ML-KEM's part comes first everywhere. An expanded key ends with X25519's secret and public keys.
 */
enum {
    PK_X = MLKEM768_PUBLIC_KEY_BYTES,
    CT_X = MLKEM768_CIPHERTEXT_BYTES,
    EXPANDED_SK_X = MLKEM768_EXPANDED_SECRET_KEY_BYTES,
    EXPANDED_PK_X = EXPANDED_SK_X + 32,
};

_Static_assert(EXPANDED_PK_X + 32 == XWING_EXPANDED_KEY_BYTES, "the header's size");

/* Both schemes wipe what they use. This is for the frames above them, and for the hashes. */
enum {
    OWN_STACK = 896,
    PUBLIC_KEY_STACK = MLKEM768_SECRET_KEY_BYTES + OWN_STACK,
    KEYS_STACK = XWING_EXPANDED_KEY_BYTES + XWING_PUBLIC_KEY_BYTES + OWN_STACK
};

typedef struct {
    uint8_t ss_m[32], ss_x[32], ct_x[32], pk_x[32], label[6];
} combined;

static void combine(uint8_t ss[32], combined *input, const uint8_t *ct_x, const uint8_t *pk_x) {
    memcpy(input->ct_x, ct_x, 32);
    memcpy(input->pk_x, pk_x, 32);
    memcpy(input->label, "\\.//^\\", sizeof input->label);
    sha3_256(ss, (const uint8_t *)input, sizeof *input);
}

static PKM4_OWN_FRAME void expand(uint8_t *pk, uint8_t *expanded, const uint8_t *sk) {
    uint8_t seeds[96];
    shake256(seeds, sizeof seeds, sk, 32);
    memcpy(expanded + EXPANDED_SK_X, seeds + 64, 32);
    mlkem768_keypair_expanded_from_seed(pk, expanded, seeds);
    x25519_public_key(pk + PK_X, seeds + 64);
    memcpy(expanded + EXPANDED_PK_X, pk + PK_X, 32);
}

/* X-Wing does not refuse an X25519 secret of zero. */
static PKM4_OWN_FRAME int encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                                      const uint8_t *seed) {
    combined input;
    if (mlkem768_encapsulate(ct, input.ss_m, pk, seed)) {
        return -1;
    }
    x25519_public_key(ct + CT_X, seed + 32);
    x25519_shared_secret(input.ss_x, pk + PK_X, seed + 32);
    combine(ss, &input, ct + CT_X, pk + PK_X);
    return 0;
}

static PKM4_OWN_FRAME int decapsulate(uint8_t *ss, const uint8_t *ct, const uint8_t *expanded) {
    combined input;
    if (mlkem768_decapsulate_expanded(input.ss_m, ct, expanded)) {
        return -1;
    }
    x25519_shared_secret(input.ss_x, ct + CT_X, expanded + EXPANDED_SK_X);
    combine(ss, &input, ct + CT_X, expanded + EXPANDED_PK_X);
    return 0;
}

static PKM4_OWN_FRAME void make_public_key(uint8_t *pk, const uint8_t *sk) {
    uint8_t seeds[96], unused[MLKEM768_SECRET_KEY_BYTES];
    shake256(seeds, sizeof seeds, sk, 32);
    mlkem768_keypair_from_seed(pk, unused, seeds);
    x25519_public_key(pk + PK_X, seeds + 64);
}

static PKM4_OWN_FRAME void expand_and_decapsulate(uint8_t *ss, const uint8_t *ct,
                                                  const uint8_t *sk) {
    uint8_t pk[XWING_PUBLIC_KEY_BYTES], expanded[XWING_EXPANDED_KEY_BYTES];
    expand(pk, expanded, sk);
    decapsulate(ss, ct, expanded);
}

void xwing_public_key(uint8_t *pk, const uint8_t sk[32]) {
    make_public_key(pk, sk);
    pkm4_wipe(PUBLIC_KEY_STACK);
}

void xwing_expand(uint8_t *pk, uint8_t *expanded, const uint8_t sk[32]) {
    expand(pk, expanded, sk);
    pkm4_wipe(OWN_STACK);
}

int xwing_encapsulate(uint8_t *ct, uint8_t ss[32], const uint8_t *pk, const uint8_t seed[64]) {
    int status = encapsulate(ct, ss, pk, seed);
    pkm4_wipe(OWN_STACK);
    return status;
}

void xwing_decapsulate(uint8_t ss[32], const uint8_t *ct, const uint8_t sk[32]) {
    expand_and_decapsulate(ss, ct, sk);
    pkm4_wipe(KEYS_STACK);
}

int xwing_decapsulate_expanded(uint8_t ss[32], const uint8_t *ct, const uint8_t *expanded) {
    int status = decapsulate(ss, ct, expanded);
    pkm4_wipe(OWN_STACK);
    return status;
}
