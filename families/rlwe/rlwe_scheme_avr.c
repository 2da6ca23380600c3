/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* rlwe_scheme.c with only two polynomials in RAM at a time. */
#include "pkm4_secrets.h"
#include "randombytes.h"
#include "rlwe_refuse.h"
#include "rlwe_sampler_avr.h"
#include "rlwe_scheme.h"

/* The two polynomials, and either sampler's buffer with the small variables and saved registers. */
enum { DECRYPT_STACK = 2 * sizeof(rlwe_poly) + 64, SAMPLING_STACK = DECRYPT_STACK + 288 };

/* p = r1 - a r2, and the secret key is r2. */
static PKM4_OWN_FRAME int generate(uint8_t *pk, uint8_t *sk) {
    rlwe_poly r1, r2;
    if (!rlwe_start_sampling(&r1)) {
        return 1;
    }
    rlwe_sample(&r1);
    rlwe_sample(&r2);
    int failed = rlwe_end_sampling();
    rlwe_ntt(&r1);
    rlwe_ntt(&r2);
    rlwe_subtract_a_times(&r1, &r2);
    rlwe_pack(pk, &r1);
    rlwe_pack(sk, &r2);
    return failed;
}

/* Adds (q - 1) / 2 to each of half the coefficients whose bit is set. */
static PKM4_OWN_FRAME void add_bits(int16_t *x, const uint8_t *bits) {
    for (const uint8_t *end = bits + RLWE_SECRET_BYTES; bits != end;) {
        for (uint8_t k = 0, byte = *bits++; k < 8; k++, byte >>= 1) {
            *x++ += (int16_t)((byte & 1) * (uint8_t)(RLWE_Q >> 9) << 8);
        }
    }
}

/* c1 = e2 + a e1, and c2 = e3 + message + p e1. The message is given as two halves. */
static PKM4_OWN_FRAME int encrypt(uint8_t *ct, const uint8_t *first, const uint8_t *second,
                                  const uint8_t *pk) {
    rlwe_poly e1, e;
    if (!rlwe_start_sampling(&e1)) {
        return 1;
    }
    rlwe_sample(&e1);
    rlwe_ntt(&e1);
    rlwe_sample(&e);
    rlwe_ntt(&e);
    rlwe_add_a_times(&e, &e1);
    rlwe_pack(ct, &e);
    rlwe_sample(&e);
    int failed = rlwe_end_sampling();
    add_bits(e.at, first);
    add_bits(e.at + RLWE_N / 2, second);
    rlwe_ntt(&e);
    rlwe_add_product(&e, pk, &e1);
    rlwe_pack(ct + RLWE_KEY_BYTES, &e);
    return failed;
}

/* c2 + c1 r2 = message + r1 e1 + r2 e2 + e3. A bit is set if the distances of a coefficient and of
 * the one `apart` from it add up to more than q / 2. */
static PKM4_OWN_FRAME void decrypt(uint8_t *out, const uint8_t *ct, const uint8_t *sk,
                                   unsigned apart) {
    rlwe_poly noisy, r2;
    rlwe_unpack(&noisy, ct + RLWE_KEY_BYTES);
    rlwe_unpack(&r2, sk);
    rlwe_add_product(&noisy, ct, &r2);
    rlwe_inverse_ntt(&noisy);
    rlwe_distances(&noisy);
    uint8_t byte = 0, count = 0;
    for (const int16_t *x = noisy.at, *y = x + apart; y != noisy.at + RLWE_N;) {
        uint16_t room = (uint16_t)(RLWE_Q / 2 - *x++ - *y++);
        byte = (uint8_t)(byte >> 1 | (room >> 8 & 0x80));
        if (++count % 8 == 0) {
            *out++ = byte;
        }
    }
}

int rlwe_keypair(uint8_t *pk, uint8_t *sk) {
    int failed = generate(pk, sk);
    pkm4_wipe(SAMPLING_STACK);
    return failed ? refuse(pk, RLWE_KEY_BYTES) | refuse(sk, RLWE_KEY_BYTES) : 0;
}

int rlwe_encrypt(uint8_t *ct, const uint8_t *message, const uint8_t *pk) {
    int failed = encrypt(ct, message, message + RLWE_SECRET_BYTES, pk);
    pkm4_wipe(SAMPLING_STACK);
    return failed ? refuse(ct, RLWE_CIPHERTEXT_BYTES) : 0;
}

void rlwe_decrypt(uint8_t *message, const uint8_t *ct, const uint8_t *sk) {
    decrypt(message, ct, sk, 0);
    pkm4_wipe(DECRYPT_STACK);
}

int rlwe_encapsulate(uint8_t *ct, uint8_t *secret, const uint8_t *pk) {
    int failed = randombytes(secret, RLWE_SECRET_BYTES);
    failed |= encrypt(ct, secret, secret, pk);
    pkm4_wipe(SAMPLING_STACK);
    return failed ? refuse(ct, RLWE_CIPHERTEXT_BYTES) | refuse(secret, RLWE_SECRET_BYTES) : 0;
}

void rlwe_decapsulate(uint8_t *secret, const uint8_t *ct, const uint8_t *sk) {
    decrypt(secret, ct, sk, RLWE_N / 2);
    pkm4_wipe(DECRYPT_STACK);
}
