/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "hybrid_master_secret.h"

#include <string.h>

#include "pkm4_secrets.h"
#include "sha2.h"

enum { BLOCK = 128, DIGEST = 48, STACK_BYTES = 2048 };

typedef struct {
    const uint8_t *bytes;
    size_t size;
} piece;

/* SHA-384 of the key under a pad, and then of the pieces. The digest may replace one of them. */
static void hash(uint8_t digest[DIGEST], const uint8_t key[BLOCK], uint8_t pad, const piece *pieces,
                 size_t count) {
    uint8_t block[BLOCK];
    for (size_t k = 0; k < BLOCK; k++) {
        block[k] = key[k] ^ pad;
    }
    sha384ctx state;
    sha384_inc_init(&state);
    sha384_inc_blocks(&state, block, 1);
    size_t used = 0;
    for (const piece *next = pieces; next != pieces + count; next++) {
        for (size_t k = 0; k < next->size; k++) {
            block[used++] = next->bytes[k];
            if (used == BLOCK) {
                sha384_inc_blocks(&state, block, 1);
                used = 0;
            }
        }
    }
    sha384_inc_finalize(digest, &state, block, used);
}

/* RFC 2104 */
static void hmac(uint8_t tag[DIGEST], const uint8_t key[BLOCK], const piece *pieces, size_t count) {
    hash(tag, key, 0x36, pieces, count);
    hash(tag, key, 0x5C, &(piece){tag, DIGEST}, 1);
}

/* The first block of RFC 5246's P_hash: HMAC(A | seed), with A = HMAC(seed). */
static PKM4_OWN_FRAME void prf(uint8_t out[DIGEST], piece secret, const uint8_t *client_random,
                               const uint8_t *server_random, piece key_exchange) {
    static const uint8_t label[] = "hybrid master secret";
    uint8_t key[BLOCK] = {0}, a[DIGEST];
    if (secret.size > BLOCK) {
        sha384(key, secret.bytes, secret.size);
    } else {
        memcpy(key, secret.bytes, secret.size);
    }
    const piece a_and_seed[] = {{a, DIGEST},
                                {label, sizeof label - 1},
                                {client_random, HYBRID_RANDOM_BYTES},
                                {server_random, HYBRID_RANDOM_BYTES},
                                key_exchange};
    const size_t count = sizeof a_and_seed / sizeof *a_and_seed;
    hmac(a, key, a_and_seed + 1, count - 1);
    hmac(out, key, a_and_seed, count);
}

void hybrid_master_secret(uint8_t master[HYBRID_MASTER_SECRET_BYTES], const uint8_t *premaster,
                          size_t premaster_size, const uint8_t client_random[HYBRID_RANDOM_BYTES],
                          const uint8_t server_random[HYBRID_RANDOM_BYTES],
                          const uint8_t *key_exchange, size_t key_exchange_size) {
    prf(master, (piece){premaster, premaster_size}, client_random, server_random,
        (piece){key_exchange, key_exchange_size});
    pkm4_wipe(STACK_BYTES);
}
