/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Ed448's hash: the first 114 bytes of SHAKE256. */
#ifndef EC_EDDSA_HASH_H
#define EC_EDDSA_HASH_H

#include "fips202.h"

#define EDDSA_DOMAIN_BYTES 10

typedef shake256incctx eddsa_hash;

#define eddsa_hash_start shake256_inc_init
#define eddsa_hash_absorb shake256_inc_absorb
#define eddsa_hash_bytes(digest, bytes, size) shake256(digest, 114, bytes, size)

static inline void eddsa_hash_finish(uint8_t digest[114], eddsa_hash *state) {
    shake256_inc_finalize(state);
    shake256_inc_squeeze(digest, 114, state);
    shake256_inc_ctx_release(state);
}

#endif
