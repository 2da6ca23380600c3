/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* RSASSA-PSS (RFC 8017, 8.1), with a salt as long as the hash. */
#include "pkm4_secrets.h"
#include "randombytes.h"
#include "rsa_mask.h"
#include "rsa_primitives.h"
#include "rsa_stack.h"
#include "sha2.h"

#include <string.h>

enum { SALT = DATA_BYTES - HASH_BYTES, TRAILER = 0xBC };

static PKM4_OWN_FRAME void encode(uint8_t block[BYTES], const uint8_t *message, size_t size,
                                  const uint8_t salt[HASH_BYTES]) {
    uint8_t hashed[8 + 2 * HASH_BYTES] = {0};
    sha256(hashed + 8, message, size);
    memcpy(hashed + 8 + HASH_BYTES, salt, HASH_BYTES);
    memset(block, 0, SALT);
    block[SALT - 1] = 1;
    memcpy(block + SALT, salt, HASH_BYTES);
    sha256(block + DATA_BYTES, hashed, sizeof hashed);
    RSA(mask)(block, DATA_BYTES, block + DATA_BYTES, HASH_BYTES);
    block[0] &= 0x7F;
    block[BYTES - 1] = TRAILER;
}

static PKM4_OWN_FRAME uint32_t sign(uint8_t *signature, const uint8_t *message, size_t size,
                                    const uint8_t *sk) {
    uint8_t block[BYTES], salt[HASH_BYTES];
    uint32_t failed = randombytes(salt, sizeof salt) != 0;
    encode(block, message, size, salt);
    return RSA(apply_checked)(signature, block, sk, failed);
}

int RSA(sign)(uint8_t *signature, const uint8_t *message, size_t size, const uint8_t *sk) {
    uint32_t failed = sign(signature, message, size, sk);
    pkm4_wipe(PRIVATE_STACK_BYTES + 2 * BYTES);
    return -(int)failed;
}

/* With the salt known, there is only one sound block. */
int RSA(verify)(const uint8_t *signature, const uint8_t *message, size_t size, const uint8_t *pk) {
    uint8_t opened[BYTES], expected[BYTES], salt[HASH_BYTES];
    if (RSA(apply_public)(opened, signature, pk)) {
        return -1;
    }
    memcpy(expected, opened, DATA_BYTES);
    RSA(mask)(expected, DATA_BYTES, opened + DATA_BYTES, HASH_BYTES);
    memcpy(salt, expected + SALT, HASH_BYTES);
    encode(expected, message, size, salt);
    return -(int)RSA(differ)(opened, expected, BYTES);
}
