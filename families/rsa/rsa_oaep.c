/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* RSAES-OAEP (RFC 8017, 7.1) of a message that is always SHARED_BYTES long. So a sound block is one
 * fixed pattern, and decoding has no separator to search for. */
#include "pkm4_secrets.h"
#include "randombytes.h"
#include "rsa_mask.h"
#include "rsa_primitives.h"
#include "rsa_stack.h"
#include "sha2.h"

#include <string.h>

enum { SHARED_BYTES = 32, SEED = 1, DATA = SEED + HASH_BYTES, MESSAGE = BYTES - SHARED_BYTES };

/* The hash of the empty label, zeros and a one. */
static void write_padding(uint8_t padding[MESSAGE - DATA]) {
    memset(padding, 0, MESSAGE - DATA);
    sha256(padding, padding, 0);
    padding[MESSAGE - DATA - 1] = 1;
}

static PKM4_OWN_FRAME uint32_t encapsulate(uint8_t *ciphertext, uint8_t *shared,
                                           const uint8_t *pk) {
    uint8_t block[BYTES]; /* the caller's buffer may be public, and this gives the secret away */
    uint32_t failed = randombytes(shared, SHARED_BYTES) || randombytes(block + SEED, HASH_BYTES);
    block[0] = 0;
    write_padding(block + DATA);
    memcpy(block + MESSAGE, shared, SHARED_BYTES);
    RSA(mask)(block + DATA, DATA_BYTES, block + SEED, HASH_BYTES);
    RSA(mask)(block + SEED, HASH_BYTES, block + DATA, DATA_BYTES);
    if (failed) {
        memset(block, 0, BYTES); /* whose power is zero too */
    }
    failed |= RSA(apply_public)(ciphertext, block, pk);
    RSA(clear_if)(shared, SHARED_BYTES, failed);
    return failed;
}

static PKM4_OWN_FRAME uint32_t is_malformed(const uint8_t block[BYTES]) {
    uint8_t padding[MESSAGE - DATA];
    write_padding(padding);
    return RSA(differ)(block, "", 1) | RSA(differ)(block + DATA, padding, sizeof padding);
}

static PKM4_OWN_FRAME uint32_t decapsulate(uint8_t *shared, const uint8_t *ciphertext,
                                           const uint8_t *sk) {
    uint8_t block[BYTES];
    memcpy(block, ciphertext, BYTES);
    uint32_t failed = RSA(apply_private)(block, NULL, sk);
    RSA(mask)(block + SEED, HASH_BYTES, block + DATA, DATA_BYTES);
    RSA(mask)(block + DATA, DATA_BYTES, block + SEED, HASH_BYTES);
    failed |= is_malformed(block);
    RSA(clear_if)(block + MESSAGE, SHARED_BYTES, failed);
    memcpy(shared, block + MESSAGE, SHARED_BYTES);
    return failed;
}

int RSA(encapsulate)(uint8_t *ciphertext, uint8_t *shared, const uint8_t *pk) {
    uint32_t failed = encapsulate(ciphertext, shared, pk);
    pkm4_wipe(PUBLIC_STACK_BYTES);
    return -(int)failed;
}

int RSA(decapsulate)(uint8_t *shared, const uint8_t *ciphertext, const uint8_t *sk) {
    uint32_t failed = decapsulate(shared, ciphertext, sk);
    pkm4_wipe(PRIVATE_STACK_BYTES);
    return -(int)failed;
}
