/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The layout of expanded keys. Every folder writes the same bytes, which may have any alignment. A
 * stored polynomial is transformed, and consists of little-endian words from 0 to q - 1. */
#ifndef MLDSA_EXPANDED_H
#define MLDSA_EXPANDED_H

#include "crypto_declassify.h"
#include "mldsa_poly.h"
#include "pkm4_bytes.h"

#include <stdbool.h>

#define MLDSA_STORED(count) ((count) * 4UL * MLDSA_N)

/* The first four bytes name the scheme, the set, the version of the layout and the kind of key. */
#define MLDSA_TAG(kind) ('D' | MLDSA_K << 8 | UINT32_C(1) << 16 | (uint32_t)(kind) << 24)
#define MLDSA_PUBLIC_TAG MLDSA_TAG('p')
#define MLDSA_SECRET_TAG MLDSA_TAG('s')

/* A public key has tr, and then each row of A followed by that of -2^13 t1. */
#define MLDSA_EXPANDED_TR 4
#define MLDSA_EXPANDED_ROW(i) (MLDSA_EXPANDED_TR + 64 + MLDSA_STORED((i) * (MLDSA_L + 1)))

/* A secret key has a checksum of all that follows it, the plain key, A, and pairs of s2 and s1.
 * Few attempts get past the sixth pair, so later ones are not worth their room. */
#define MLDSA_PAIRS (MLDSA_K == 4 ? 4 : 6)
#define MLDSA_EXPANDED_CHECKSUM 4
#define MLDSA_EXPANDED_SK 12
#define MLDSA_EXPANDED_MATRIX (MLDSA_EXPANDED_SK + MLDSA_SECRET_KEY_BYTES)
#define MLDSA_EXPANDED_PAIR(k) (MLDSA_EXPANDED_MATRIX + MLDSA_STORED(MLDSA_K * MLDSA_L + (k)))

_Static_assert(MLDSA_EXPANDED_ROW(MLDSA_K) == MLDSA_EXPANDED_PUBLIC_BYTES &&
                   MLDSA_EXPANDED_PAIR(MLDSA_PAIRS) == MLDSA_EXPANDED_SECRET_BYTES,
               "the header's sizes");

static inline bool has_tag(const uint8_t *expanded, uint32_t tag) {
    uint32_t found = pkm4_load32(expanded);
    crypto_declassify(&found, sizeof found);
    return found == tag;
}

/* Whether it is an expanded secret key with the right checksum. */
bool MLDSA(is_intact)(const uint8_t *expanded);

#endif
