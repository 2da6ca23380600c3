/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Ring-LWE encryption (Lyubashevsky, Peikert and Regev, as Roy et al. arrange it), and a KEM.
 *
 * The parameters date from 2015, and this is a benchmark: for a lattice KEM today, use ML-KEM.
 * Both are IND-CPA only. Chosen ciphertexts reveal the secret key, so a key pair is for ONE use.
 *
 * Buffers need no alignment, and an output may not overlap an input. Any bytes are accepted as a
 * key or a ciphertext: a packed coefficient of q or more stands for its residue.
 *
 * A function that draws noise returns 0, or -1 with its outputs set to zero if randombytes fails.
 * In an avr folder it also does that if it interrupts another that draws noise. */
#ifndef RLWE_SCHEME_H
#define RLWE_SCHEME_H

#include "rlwe_params.h"

#include <stdint.h>

#define RLWE_KEY_BYTES (RLWE_N * RLWE_COEFFICIENT_BITS / 8) /* public and secret alike */
#define RLWE_CIPHERTEXT_BYTES (2 * RLWE_KEY_BYTES)
#define RLWE_MESSAGE_BYTES (RLWE_N / 8)
#define RLWE_SECRET_BYTES (RLWE_N / 16)

/* Gen, Enc and Dec. Up to 0.9% of messages at n = 256, and 2.6% at n = 512, come back wrong. */
int rlwe_keypair(uint8_t *pk, uint8_t *sk);
int rlwe_encrypt(uint8_t *ct, const uint8_t *message, const uint8_t *pk);
void rlwe_decrypt(uint8_t *message, const uint8_t *ct, const uint8_t *sk);

/* The KEM encrypts a random secret twice over. api.h says how rarely that fails. */
int rlwe_encapsulate(uint8_t *ct, uint8_t *secret, const uint8_t *pk);
void rlwe_decapsulate(uint8_t *secret, const uint8_t *ct, const uint8_t *sk);

#endif
