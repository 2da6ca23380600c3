/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Ed25519 signatures (RFC 8032).
 *
 * Buffers may have any alignment, and an output may overlap an input. A message of size 0 may be
 * NULL. No branch or address depends on a secret, and the functions that handle one wipe the stack
 * that they used. There is no global state. */
#ifndef ED25519_H
#define ED25519_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ED25519_SEED_BYTES 32
#define ED25519_PUBLIC_KEY_BYTES 32
#define ED25519_SECRET_KEY_BYTES (ED25519_SEED_BYTES + ED25519_PUBLIC_KEY_BYTES)
#define ED25519_EXPANDED_KEY_BYTES 100
#define ED25519_SIGNATURE_BYTES 64

/* The seed is the RFC's private key: any 32 random bytes. The secret key is the seed followed by
 * the public key. */
void ed25519_keypair_from_seed(uint8_t public_key[ED25519_PUBLIC_KEY_BYTES],
                               uint8_t secret_key[ED25519_SECRET_KEY_BYTES],
                               const uint8_t seed[ED25519_SEED_BYTES]);

/* Returns 0. It returns -1, with a signature of zeros, if the halves of the secret key do not
 * belong together, or if the message changes during the call. Checking the key takes half of its
 * time. */
int ed25519_sign(uint8_t signature[ED25519_SIGNATURE_BYTES], const uint8_t *message, size_t size,
                 const uint8_t secret_key[ED25519_SECRET_KEY_BYTES]);

/* For a key that signs often. A secret key begins with its seed, and every seed is a key, so this
 * returns 0. An expanded key is as secret as the seed, and may be stored. */
int ed25519_expand(uint8_t expanded[ED25519_EXPANDED_KEY_BYTES],
                   const uint8_t seed[ED25519_SEED_BYTES]);

/* As ed25519_sign. It refuses an expanded key that has been damaged, which a checksum shows. */
int ed25519_sign_expanded(uint8_t signature[ED25519_SIGNATURE_BYTES], const uint8_t *message,
                          size_t size, const uint8_t expanded[ED25519_EXPANDED_KEY_BYTES]);

/* Returns 0 if the signature is valid by the RFC's cofactored equation and the public key is not of
 * low order, and else -1. Its time depends on its inputs, which are all taken to be public. */
int ed25519_verify(const uint8_t signature[ED25519_SIGNATURE_BYTES], const uint8_t *message,
                   size_t size, const uint8_t public_key[ED25519_PUBLIC_KEY_BYTES]);

/* ed25519_verify, for a message that arrives in pieces: call init, then update for each piece in
 * order, and then final. The verifier keeps all that it needs, so no buffer has to outlive the call
 * that it is given to. It holds no secret, and its members are private. */
typedef struct {
    uint8_t hash[201];
    uint8_t signature[ED25519_SIGNATURE_BYTES], public_key[ED25519_PUBLIC_KEY_BYTES];
    uint8_t is_open;
} ed25519_verifier;

/* Returns 0. */
int ed25519_verify_init(ed25519_verifier *verifier,
                        const uint8_t signature[ED25519_SIGNATURE_BYTES],
                        const uint8_t public_key[ED25519_PUBLIC_KEY_BYTES]);

/* A piece may have any size. Nothing is known to be genuine until ed25519_verify_final says so. */
void ed25519_verify_update(ed25519_verifier *verifier, const uint8_t *piece, size_t size);

/* Returns 0 if the signature is valid for the pieces, and else -1. After that the verifier refuses
 * everything, until ed25519_verify_init starts it again. */
int ed25519_verify_final(ed25519_verifier *verifier);

#ifdef __cplusplus
}
#endif

#endif
