/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Ed25519's hash: SHA-512, of pieces of any size. */
#ifndef EC_EDDSA_HASH_H
#define EC_EDDSA_HASH_H

#include "sha2.h"

#define EDDSA_DOMAIN_BYTES 0

typedef struct {
    sha512ctx blocks;
    uint8_t rest[128], used;
} eddsa_hash;

#define eddsa_hash_absorb ed25519_hash_absorb
#define eddsa_hash_bytes sha512

void eddsa_hash_absorb(eddsa_hash *state, const uint8_t *bytes, size_t size);

static inline void eddsa_hash_start(eddsa_hash *state) {
    sha512_inc_init(&state->blocks);
    state->used = 0;
}

static inline void eddsa_hash_finish(uint8_t digest[64], eddsa_hash *state) {
    sha512_inc_finalize(digest, &state->blocks, state->rest, state->used);
}

#endif
