/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "rlwe_scheme.h"

#include "pkm4_secrets.h"
#include "randombytes.h"
#include "rlwe_refuse.h"
#include "rlwe_ring.h"
#include "rlwe_sampler.h"

/* p = r1 - a r2, and the secret key is r2. */
static PKM4_OWN_FRAME int generate(uint8_t *pk, uint8_t *sk) {
    rlwe_poly r[2];
    int failed = rlwe_sample(r, 2);
    rlwe_ntt(&r[0]);
    rlwe_ntt(&r[1]);
    rlwe_minus_a_times(pk, &r[0], &r[1]);
    rlwe_pack(sk, &r[1]);
    return failed;
}

/* c1 = e2 + a e1, and c2 = e3 + message + p e1. */
static PKM4_OWN_FRAME int encrypt(uint8_t *ct, const uint8_t *message, const uint8_t *pk) {
    rlwe_poly e[3];
    int failed = rlwe_sample(e, 3);
    rlwe_add_message(&e[2], message);
    rlwe_ntt(&e[0]);
    rlwe_ntt(&e[1]);
    rlwe_ntt(&e[2]);
    rlwe_plus_a_times(ct, &e[1], &e[0]);
    rlwe_plus_product(ct + RLWE_KEY_BYTES, &e[2], pk, &e[0]);
    return failed;
}

/* c2 + c1 r2 = message + r1 e1 + r2 e2 + e3. */
static PKM4_OWN_FRAME void decrypt(uint8_t *out, const uint8_t *ct, const uint8_t *sk,
                                   void decode(uint8_t *, const rlwe_poly *)) {
    rlwe_poly noisy;
    rlwe_unpack_plus_product(&noisy, ct + RLWE_KEY_BYTES, ct, sk);
    rlwe_inverse_ntt(&noisy);
    decode(out, &noisy);
}

static PKM4_OWN_FRAME int encapsulate(uint8_t *ct, uint8_t *secret, const uint8_t *pk) {
    uint8_t message[RLWE_MESSAGE_BYTES];
    int failed = randombytes(secret, RLWE_SECRET_BYTES);
    __builtin_memcpy(message, secret, RLWE_SECRET_BYTES);
    __builtin_memcpy(message + RLWE_SECRET_BYTES, secret, RLWE_SECRET_BYTES);
    return failed | encrypt(ct, message, pk);
}

/* The most stack that the above take, with 248 bytes for small variables and saved registers.
 * Encryption's includes the frame of encapsulate, which is its message and 32 bytes. */
#define STACK_FOR(polys, others) ((polys) * sizeof(rlwe_poly) + (others) + 248)
#define GENERATE_STACK STACK_FOR(2, RLWE_SAMPLER_STACK)
#define ENCRYPT_STACK STACK_FOR(3, RLWE_SAMPLER_STACK + RLWE_MESSAGE_BYTES + 32)
#define DECRYPT_STACK STACK_FOR(1, 0)

int rlwe_keypair(uint8_t *pk, uint8_t *sk) {
    int failed = generate(pk, sk);
    pkm4_wipe(GENERATE_STACK);
    return failed ? refuse(pk, RLWE_KEY_BYTES) | refuse(sk, RLWE_KEY_BYTES) : 0;
}

int rlwe_encrypt(uint8_t *ct, const uint8_t *message, const uint8_t *pk) {
    int failed = encrypt(ct, message, pk);
    pkm4_wipe(ENCRYPT_STACK);
    return failed ? refuse(ct, RLWE_CIPHERTEXT_BYTES) : 0;
}

void rlwe_decrypt(uint8_t *message, const uint8_t *ct, const uint8_t *sk) {
    decrypt(message, ct, sk, rlwe_decode);
    pkm4_wipe(DECRYPT_STACK);
}

int rlwe_encapsulate(uint8_t *ct, uint8_t *secret, const uint8_t *pk) {
    int failed = encapsulate(ct, secret, pk);
    pkm4_wipe(ENCRYPT_STACK);
    return failed ? refuse(ct, RLWE_CIPHERTEXT_BYTES) | refuse(secret, RLWE_SECRET_BYTES) : 0;
}

void rlwe_decapsulate(uint8_t *secret, const uint8_t *ct, const uint8_t *sk) {
    decrypt(secret, ct, sk, rlwe_decode_pairs);
    pkm4_wipe(DECRYPT_STACK);
}
