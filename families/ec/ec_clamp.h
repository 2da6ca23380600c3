/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The secret scalars of RFC 7748 and RFC 8032. */
#ifndef EC_CLAMP_H
#define EC_CLAMP_H

#include "ec_field.h"

/* A multiple of the cofactor, whose top bit is the prime's. */
static inline void scalar_clamp(scalar *k, const uint8_t bytes[FE_BYTES]) {
    const uint32_t top = UINT32_C(1) << (PRIME_BITS - 1) % 32;
    pkm4_decode(k->word, FE_WORDS, bytes, FE_BYTES, PKM4_LOWEST_FIRST);
    k->word[0] &= UINT32_MAX << COFACTOR_BITS;
    k->word[FE_WORDS - 1] = (k->word[FE_WORDS - 1] & (top - 1)) | top;
}

#endif
