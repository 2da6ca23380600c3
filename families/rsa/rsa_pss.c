/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Signing by RSASSA-PSS (RFC 8017, 8.1.1), with a salt as long as the hash. */
#include "rsa_primitives.h"

#include "pkm4_secrets.h"
#include "randombytes.h"
#include "rsa_mask.h"
#include "rsa_stack.h"
#include "sha2.h"

#include <string.h>

enum { SALT = DATA_BYTES - HASH_BYTES };

static PKM4_OWN_FRAME void encode(uint8_t block[BYTES], const uint8_t *digest,
                                  const uint8_t *salt) {
    uint8_t hashed[PSS_SALT + HASH_BYTES] = {0};
    memcpy(hashed + PSS_DIGEST, digest, HASH_BYTES);
    memcpy(hashed + PSS_SALT, salt, HASH_BYTES);
    memset(block, 0, SALT);
    block[SALT - 1] = 1;
    memcpy(block + SALT, salt, HASH_BYTES);
    sha256(block + DATA_BYTES, hashed, sizeof hashed);
    RSA(mask)(block, DATA_BYTES, block + DATA_BYTES, HASH_BYTES);
    block[0] &= 0x7F;
    block[BYTES - 1] = PSS_TRAILER;
}

static PKM4_OWN_FRAME uint32_t sign_digest(uint8_t *signature, const uint8_t *digest,
                                           const uint8_t *sk, const uint8_t *salt) {
    uint8_t block[BYTES];
    encode(block, digest, salt);
    return RSA(apply_checked)(signature, block, sk);
}

static PKM4_OWN_FRAME uint32_t sign(uint8_t *signature, const uint8_t *message, size_t size,
                                    const uint8_t *sk) {
    uint8_t digest[HASH_BYTES], salt[HASH_BYTES];
    if (randombytes(salt, sizeof salt)) {
        memset(signature, 0, BYTES);
        return 1;
    }
    sha256(digest, message, size);
    return sign_digest(signature, digest, sk, salt);
}

int RSA(sign_digest)(uint8_t *signature, const uint8_t *digest, const uint8_t *sk,
                     const uint8_t *salt) {
    uint32_t failed = sign_digest(signature, digest, sk, salt);
    pkm4_wipe(PRIVATE_STACK_BYTES + 2 * BYTES);
    return -(int)failed;
}

int RSA(sign)(uint8_t *signature, const uint8_t *message, size_t size, const uint8_t *sk) {
    uint32_t failed = sign(signature, message, size, sk);
    pkm4_wipe(PRIVATE_STACK_BYTES + 2 * BYTES);
    return -(int)failed;
}
