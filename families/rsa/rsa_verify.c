/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Verification of RSASSA-PSS and RSASSA-PKCS1-v1_5 (RFC 8017, 8.1.2 and 8.2.2). All is public. */
#include "rsa_primitives.h"

#include "pkm4_secrets.h"
#include "rsa_mask.h"
#include "sha2.h"

#include <string.h>

/* The block is the masked data, a hash and the trailer. The data is zeros, a one and the salt.
 * Gives the size of that, or -1 if the block is not sound. */
static PKM4_OWN_FRAME int pss_salt_size(uint8_t block[BYTES], const uint8_t *digest) {
    if (block[0] & 0x80 || block[BYTES - 1] != PSS_TRAILER) {
        return -1;
    }
    RSA(mask)(block, DATA_BYTES, block + DATA_BYTES, HASH_BYTES);
    block[0] &= 0x7F;
    size_t at = 0;
    while (at < DATA_BYTES - 1 && block[at] == 0) {
        at++;
    }
    uint8_t hashed[PSS_SALT + DATA_BYTES], hash[HASH_BYTES];
    size_t salt_size = DATA_BYTES - 1 - at;
    memset(hashed, 0, PSS_DIGEST);
    memcpy(hashed + PSS_DIGEST, digest, HASH_BYTES);
    memcpy(hashed + PSS_SALT, block + at + 1, salt_size);
    sha256(hash, hashed, PSS_SALT + salt_size);
    return block[at] == 1 && !RSA(differ)(hash, block + DATA_BYTES, HASH_BYTES) ? (int)salt_size
                                                                                : -1;
}

/* There is only one sound block, so nothing is parsed. */
static PKM4_OWN_FRAME int is_pkcs1(const uint8_t block[BYTES], const uint8_t *digest) {
    static const char before_digest[] = /* the separator, and DigestInfo for SHA-256 */
        "\x00\x30\x31\x30\x0d\x06\x09\x60\x86\x48\x01\x65\x03\x04\x02\x01\x05\x00\x04\x20";
    enum { DIGEST = BYTES - HASH_BYTES, BEFORE = sizeof before_digest - 1 };
    uint8_t sound[BYTES];
    memset(sound, 0xFF, BYTES);
    sound[0] = 0;
    sound[1] = 1;
    memcpy(sound + DIGEST - BEFORE, before_digest, BEFORE);
    memcpy(sound + DIGEST, digest, HASH_BYTES);
    return !RSA(differ)(block, sound, BYTES);
}

int RSA(verify_digest)(const uint8_t *signature, const uint8_t *digest, const uint8_t *pk) {
    uint8_t block[BYTES];
    return !RSA(apply_public)(block, signature, pk) && pss_salt_size(block, digest) >= 0 ? 0 : -1;
}

int RSA(verify_strict_digest)(const uint8_t *signature, const uint8_t *digest, const uint8_t *pk) {
    uint8_t block[BYTES];
    return !RSA(apply_public)(block, signature, pk) && pss_salt_size(block, digest) == HASH_BYTES
               ? 0
               : -1;
}

int RSA(verify_pkcs1_digest)(const uint8_t *signature, const uint8_t *digest, const uint8_t *pk) {
    uint8_t block[BYTES];
    return !RSA(apply_public)(block, signature, pk) && is_pkcs1(block, digest) ? 0 : -1;
}

int RSA(verify)(const uint8_t *signature, const uint8_t *message, size_t size, const uint8_t *pk) {
    uint8_t digest[HASH_BYTES];
    sha256(digest, message, size);
    return RSA(verify_digest)(signature, digest, pk);
}
