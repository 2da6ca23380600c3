/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "rsa_primitives.h"

#include "pkm4_secrets.h"
#include "rsa_modular.h"
#include "rsa_stack.h"

#include <string.h>

enum part { P, Q, DP, DQ, Q_INVERSE };

void RSA(clear_if)(uint8_t *bytes, size_t size, uint32_t bit) {
    uint8_t keep = (uint8_t)pkm4_opaque(bit - 1);
    while (size--) {
        bytes[size] &= keep;
    }
}

PKM4_OWN_FRAME uint32_t RSA(apply_public)(uint8_t *out, const uint8_t *in, const uint8_t *pk) {
    MODULUS(n, WORDS);
    uint32_t x[WORDS + 1], other[WORDS];
    RSA(decode)(other, pk, WORDS);
    uint32_t is_sound = other[0] & other[WORDS - 1] >> 31;
    RSA(set_modulus)(&n, other);
    RSA(decode)(x, in, WORDS);
    is_sound &= RSA(subtract)(other, x, other, WORDS);
    x[WORDS] = 0;
    if (claim_workspace()) {
        RSA(public_power)(x, &n);
        release_workspace();
    } else {
        is_sound = 0;
    }
    uint32_t keep = pkm4_opaque(-is_sound);
    for (unsigned k = 0; k < WORDS; k++) {
        x[k] &= keep;
    }
    RSA(encode)(out, x, WORDS);
    return is_sound ^ 1;
}

static void read_part(uint32_t *x, const uint8_t *sk, enum part part) {
    RSA(decode)(x, sk + part * HALF_BYTES, HALF_WORDS);
}

/* Garner's formula: with a = x^dp mod p and b = x^dq mod q, it is b + q ((a - b) / q mod p). */
PKM4_OWN_FRAME uint32_t RSA(apply_private)(uint8_t block[BYTES], uint8_t *pk, const uint8_t *sk) {
    MODULUS(m, HALF_WORDS);
    uint32_t x[WORDS], p[HALF_WORDS], q[HALF_WORDS], part[HALF_WORDS];
    uint32_t a[HALF_WORDS + 1], b[HALF_WORDS + 1];
    read_part(p, sk, P);
    read_part(q, sk, Q);
    RSA(decode)(x, block, WORDS);

    read_part(a, sk, DP);
    read_part(b, sk, DQ);
    if (!claim_workspace()) {
        memset(block, 0, BYTES);
        if (pk) {
            memset(pk, 0, BYTES);
        }
        return 1;
    }
    RSA(both_powers)(a, b, x, p, q, &m);
    release_workspace();

    uint32_t n[WORDS] = {0};
    RSA(multiply_add)(n, p, q);
    uint32_t refused = RSA(subtract)(x, x, n, WORDS) ^ 1;
    if (pk) {
        RSA(encode)(pk, n, WORDS);
    }

    RSA(reduce)(x, b, HALF_WORDS, 0, &m);
    RSA(combine)(a, 1, p, RSA(subtract)(a, a, x, HALF_WORDS), HALF_WORDS, 0);
    read_part(part, sk, Q_INVERSE);
    memset(x, 0, sizeof x);
    RSA(multiply_add)(x, a, part);
    RSA(reduce)(a, x, WORDS, 0, &m);
    memcpy(x, b, HALF_BYTES);
    RSA(multiply_add)(x, a, q);
    RSA(encode)(block, x, WORDS);
    RSA(clear_if)(block, BYTES, refused);
    return refused;
}

/* The public key is lost. */
static uint32_t is_wrong(const uint8_t *result, const uint8_t *in, uint8_t *pk) {
    uint32_t refused = RSA(apply_public)(pk, result, pk);
    return refused | RSA(differ)(pk, in, BYTES);
}

PKM4_OWN_FRAME uint32_t RSA(apply_checked)(uint8_t *out, const uint8_t *in, const uint8_t *sk) {
    uint8_t result[BYTES], pk[BYTES];
    uint32_t failed = RSA(apply_private)(memcpy(result, in, BYTES), pk, sk);
    failed |= is_wrong(result, in, pk);
    RSA(clear_if)(result, BYTES, failed);
    memcpy(out, result, BYTES);
    return failed;
}

int RSA(public)(uint8_t *out, const uint8_t *in, const uint8_t *pk) {
    uint32_t refused = RSA(apply_public)(out, in, pk);
    pkm4_wipe(PUBLIC_STACK_BYTES);
    return -(int)refused;
}

int RSA(private)(uint8_t *out, const uint8_t *in, const uint8_t *sk) {
    uint32_t refused = RSA(apply_checked)(out, in, sk);
    pkm4_wipe(PRIVATE_STACK_BYTES + 2 * BYTES);
    return -(int)refused;
}
