/* ML-KEM (FIPS 203), without a random generator. Buffers may have any alignment, and an output must
 * not overlap another buffer. Each function wipes the stack on which it handled a secret. */
#ifndef MLKEM_H
#define MLKEM_H

#include <stdint.h>

#include "mlkem_params.h"

/* ML-KEM.KeyGen_internal. The seed is d followed by z. */
void mlkem_keypair_from_seed(uint8_t pk[MLKEM_PUBLIC_KEY_BYTES], uint8_t sk[MLKEM_SECRET_KEY_BYTES],
                             const uint8_t seed[MLKEM_SEED_BYTES]);

/* ML-KEM.Encaps_internal; m must be fresh, secret and uniform. Returns 0, or -1 without writing
 * anything if pk fails mlkem_check_public_key. */
int mlkem_encapsulate(uint8_t ct[MLKEM_CIPHERTEXT_BYTES], uint8_t ss[MLKEM_SHARED_SECRET_BYTES],
                      const uint8_t pk[MLKEM_PUBLIC_KEY_BYTES],
                      const uint8_t m[MLKEM_MESSAGE_BYTES]);

/* ML-KEM.Decaps. A ciphertext that is not genuine gives an unrelated secret, and no other sign. */
void mlkem_decapsulate(uint8_t ss[MLKEM_SHARED_SECRET_BYTES],
                       const uint8_t ct[MLKEM_CIPHERTEXT_BYTES],
                       const uint8_t sk[MLKEM_SECRET_KEY_BYTES]);

/* The modulus check of section 7.2: 0 if every coefficient is below q, and else -1. */
int mlkem_check_public_key(const uint8_t pk[MLKEM_PUBLIC_KEY_BYTES]);

/* The hash check of section 7.3, for a key from elsewhere: 0 if sk holds the hash of the public key
 * that it holds, and else -1. */
int mlkem_check_secret_key(const uint8_t sk[MLKEM_SECRET_KEY_BYTES]);

#endif
