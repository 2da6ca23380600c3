/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "rsa_mask.h"

#include "pkm4_secrets.h"
#include "sha2.h"

#include <string.h>

PKM4_OWN_FRAME void RSA(mask)(uint8_t *bytes, size_t size, const uint8_t *seed, size_t seed_size) {
    uint8_t input[DATA_BYTES + 4], digest[HASH_BYTES], *counter = input + seed_size;
    memcpy(input, seed, seed_size);
    memset(counter, 0, 4);
    for (size_t k = 0; k < size; k++) {
        if (k % HASH_BYTES == 0) {
            counter[3] = (uint8_t)(k / HASH_BYTES);
            sha256(digest, input, seed_size + 4);
        }
        bytes[k] ^= digest[k % HASH_BYTES];
    }
}
