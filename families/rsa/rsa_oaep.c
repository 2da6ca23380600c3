/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* RSAES-OAEP (RFC 8017, 7.1). Before it is masked, a block is a zero, the seed, the label's hash,
 * more zeros, a one and the message. */
#include "rsa_primitives.h"

#include "pkm4_secrets.h"
#include "randombytes.h"
#include "rsa_mask.h"
#include "rsa_stack.h"
#include "sha2.h"

#include <string.h>

enum {
    SEED = 1,
    DATA = SEED + HASH_BYTES,
    ZEROS = DATA + HASH_BYTES,
    LONGEST = BYTES - ZEROS - 1,
    SHARED_BYTES = 32,
};

static const uint8_t no_label[1];

static PKM4_OWN_FRAME uint32_t encrypt_message(uint8_t *ciphertext, const uint8_t *message,
                                               size_t size, const uint8_t *label, size_t label_size,
                                               const uint8_t *pk) {
    uint8_t block[BYTES] = {0}; /* the caller's buffer may be public, and this is not */
    if (size > LONGEST || randombytes(block + SEED, HASH_BYTES)) {
        memset(ciphertext, 0, BYTES);
        return 1;
    }
    sha256(block + DATA, label_size ? label : no_label, label_size);
    block[BYTES - size - 1] = 1;
    if (size) {
        memcpy(block + BYTES - size, message, size);
    }
    RSA(mask)(block + DATA, DATA_BYTES, block + SEED, HASH_BYTES);
    RSA(mask)(block + SEED, HASH_BYTES, block + DATA, DATA_BYTES);
    return RSA(apply_public)(ciphertext, block, pk);
}

/* Both are below 2^31. */
static uint32_t is_equal(uint32_t a, uint32_t b) {
    return pkm4_opaque(((a ^ b) - 1) >> 31);
}

/* Unmasks the block. Gives the size of the message at its end, or more than LONGEST if it is bad.
 */
static PKM4_OWN_FRAME uint32_t unpad(uint8_t block[BYTES], const uint8_t *label,
                                     size_t label_size) {
    uint8_t hash[HASH_BYTES];
    RSA(mask)(block + SEED, HASH_BYTES, block + DATA, DATA_BYTES);
    RSA(mask)(block + DATA, DATA_BYTES, block + SEED, HASH_BYTES);
    sha256(hash, label_size ? label : no_label, label_size);
    uint32_t size = 0, is_past = 0, separator = 0;
    for (unsigned k = ZEROS; k < BYTES; k++) {
        size += is_past;
        separator |= block[k] & (is_past - 1);
        is_past = is_equal(separator, 0) ^ 1;
    }
    uint32_t is_sound = is_equal(block[0], 0) & is_equal(separator, 1);
    return size + BYTES * (RSA(differ)(block + DATA, hash, HASH_BYTES) | (is_sound ^ 1));
}

/* Moves the bytes down by a secret distance, one bit of it at a time, and fills up with zeros. */
static void move_down(uint8_t bytes[LONGEST], uint32_t distance) {
    for (unsigned step = 1; step <= LONGEST; step *= 2, distance >>= 1) {
        uint8_t moves = (uint8_t)pkm4_opaque(-(distance & 1));
        for (unsigned k = 0; k < LONGEST; k++) {
            bytes[k] ^= (bytes[k] ^ (k + step < LONGEST ? bytes[k + step] : 0)) & moves;
        }
    }
}

static PKM4_OWN_FRAME uint32_t decrypt_message(uint8_t *message, size_t *size,
                                               const uint8_t *ciphertext, const uint8_t *label,
                                               size_t label_size, const uint8_t *sk) {
    uint8_t block[BYTES], *end = block + BYTES - LONGEST;
    uint32_t failed = RSA(apply_private)(memcpy(block, ciphertext, BYTES), NULL, sk);
    uint32_t found = unpad(block, label, label_size);
    failed |= (LONGEST - found) >> 31;
    move_down(end, LONGEST - found);
    RSA(clear_if)(end, LONGEST, failed);
    memcpy(message, end, LONGEST);
    *size = found & pkm4_opaque(failed - 1);
    return failed;
}

static PKM4_OWN_FRAME uint32_t decapsulate(uint8_t *shared, const uint8_t *ciphertext,
                                           const uint8_t *sk) {
    uint8_t block[BYTES], *end = block + BYTES - SHARED_BYTES;
    uint32_t failed = RSA(apply_private)(memcpy(block, ciphertext, BYTES), NULL, sk);
    failed |= is_equal(unpad(block, NULL, 0), SHARED_BYTES) ^ 1;
    RSA(clear_if)(end, SHARED_BYTES, failed);
    memcpy(shared, end, SHARED_BYTES);
    return failed;
}

static PKM4_OWN_FRAME uint32_t encapsulate(uint8_t *ciphertext, uint8_t *shared,
                                           const uint8_t *pk) {
    uint32_t failed = 1;
    if (randombytes(shared, SHARED_BYTES)) {
        memset(ciphertext, 0, BYTES);
    } else {
        failed = encrypt_message(ciphertext, shared, SHARED_BYTES, NULL, 0, pk);
    }
    RSA(clear_if)(shared, SHARED_BYTES, failed);
    return failed;
}

int RSA(encrypt)(uint8_t *ciphertext, const uint8_t *message, size_t size, const uint8_t *label,
                 size_t label_size, const uint8_t *pk) {
    uint32_t failed = encrypt_message(ciphertext, message, size, label, label_size, pk);
    pkm4_wipe(PUBLIC_STACK_BYTES);
    return -(int)failed;
}

int RSA(decrypt)(uint8_t *message, size_t *size, const uint8_t *ciphertext, const uint8_t *label,
                 size_t label_size, const uint8_t *sk) {
    uint32_t failed = decrypt_message(message, size, ciphertext, label, label_size, sk);
    pkm4_wipe(PRIVATE_STACK_BYTES);
    return -(int)failed;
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
