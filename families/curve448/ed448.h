/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Ed448 and Ed448ph signatures (RFC 8032).
 *
 * Buffers may have any alignment, and an output may overlap an input. A message or context of
 * size 0 may be NULL. No branch or address depends on a secret, and the functions that handle one
 * wipe the stack that they used. There is no global state. */
#ifndef ED448_H
#define ED448_H

#include <stddef.h>
#include <stdint.h>

#include "fips202.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ED448_SEED_BYTES 57
#define ED448_PUBLIC_KEY_BYTES 57
#define ED448_SECRET_KEY_BYTES (ED448_SEED_BYTES + ED448_PUBLIC_KEY_BYTES)
#define ED448_EXPANDED_KEY_BYTES 175
#define ED448_SIGNATURE_BYTES 114
#define ED448_MAX_CONTEXT_BYTES 255
#define ED448PH_DIGEST_BYTES 64

/* The seed is the RFC's private key: any 57 random bytes. The secret key is the seed followed by
 * the public key. */
void ed448_keypair_from_seed(uint8_t public_key[ED448_PUBLIC_KEY_BYTES],
                             uint8_t secret_key[ED448_SECRET_KEY_BYTES],
                             const uint8_t seed[ED448_SEED_BYTES]);

/* Returns 0, or -1 without writing anything if the context is too long. It also returns -1, with a
 * signature of zeros, if the halves of the secret key do not belong together, or if the message or
 * the context changes during the call. Checking the key takes half of its time. */
int ed448_sign(uint8_t signature[ED448_SIGNATURE_BYTES], const uint8_t *message,
               size_t message_size, const uint8_t *context, size_t context_size,
               const uint8_t secret_key[ED448_SECRET_KEY_BYTES]);

/* For a key that signs often. A secret key begins with its seed, and every seed is a key, so this
 * returns 0. An expanded key is as secret as the seed, and may be stored. */
int ed448_expand(uint8_t expanded[ED448_EXPANDED_KEY_BYTES], const uint8_t seed[ED448_SEED_BYTES]);

/* As ed448_sign. It refuses an expanded key that has been damaged, which a checksum shows. */
int ed448_sign_expanded(uint8_t signature[ED448_SIGNATURE_BYTES], const uint8_t *message,
                        size_t message_size, const uint8_t *context, size_t context_size,
                        const uint8_t expanded[ED448_EXPANDED_KEY_BYTES]);

/* Returns 0 if the signature is valid by the RFC's cofactored equation and the public key is not of
 * low order, and else -1. Its time depends on its inputs, which are all taken to be public. */
int ed448_verify(const uint8_t signature[ED448_SIGNATURE_BYTES], const uint8_t *message,
                 size_t message_size, const uint8_t *context, size_t context_size,
                 const uint8_t public_key[ED448_PUBLIC_KEY_BYTES]);

/* ed448_verify, for a message that arrives in pieces: call init, then update for each piece in
 * order, and then final. The verifier keeps all that it needs, so no buffer has to outlive the call
 * that it is given to. It holds no secret, and its members are private. */
typedef struct {
    shake256incctx hash;
    uint8_t signature[ED448_SIGNATURE_BYTES], public_key[ED448_PUBLIC_KEY_BYTES];
    uint8_t is_open;
} ed448_verifier;

/* Returns 0, or -1 if the context is too long, and then ed448_verify_final does so too. */
int ed448_verify_init(ed448_verifier *verifier, const uint8_t signature[ED448_SIGNATURE_BYTES],
                      const uint8_t *context, size_t context_size,
                      const uint8_t public_key[ED448_PUBLIC_KEY_BYTES]);

/* A piece may have any size. Nothing is known to be genuine until ed448_verify_final says so. */
void ed448_verify_update(ed448_verifier *verifier, const uint8_t *piece, size_t size);

/* Returns 0 if the signature is valid for the pieces, and else -1. After that the verifier refuses
 * everything, until ed448_verify_init starts it again. */
int ed448_verify_final(ed448_verifier *verifier);

/* Ed448ph has the same keys and contracts, but signs a digest: the first 64 bytes of the message's
 * SHAKE256. fips202.h computes that at once or in pieces. Neither scheme accepts the other's
 * signatures. */
int ed448ph_sign_digest(uint8_t signature[ED448_SIGNATURE_BYTES],
                        const uint8_t digest[ED448PH_DIGEST_BYTES], const uint8_t *context,
                        size_t context_size, const uint8_t secret_key[ED448_SECRET_KEY_BYTES]);

int ed448ph_sign_digest_expanded(uint8_t signature[ED448_SIGNATURE_BYTES],
                                 const uint8_t digest[ED448PH_DIGEST_BYTES], const uint8_t *context,
                                 size_t context_size,
                                 const uint8_t expanded[ED448_EXPANDED_KEY_BYTES]);

int ed448ph_verify_digest(const uint8_t signature[ED448_SIGNATURE_BYTES],
                          const uint8_t digest[ED448PH_DIGEST_BYTES], const uint8_t *context,
                          size_t context_size, const uint8_t public_key[ED448_PUBLIC_KEY_BYTES]);

#ifdef __cplusplus
}
#endif

#endif
