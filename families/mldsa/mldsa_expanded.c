/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Keys that keep what every use would compute again: the matrix, the transformed vectors and tr. */
#include "mldsa_expanded.h"

#include "mldsa_attempts.h"

#include <string.h>

static void store32(uint8_t *bytes, uint32_t word) {
    word = pkm4_load32(&word); /* to little-endian */
    __builtin_memcpy(bytes, &word, sizeof word);
}

/* q is 2^23 - 2^13 + 1, so the quotient by 2^23 leaves a magnitude below q. */
static PKM4_OWN_FRAME void store(uint8_t *bytes, const poly *f) {
#pragma GCC unroll 8
    for (unsigned k = 0; k < MLDSA_N; k++) {
        int32_t x = f->at[k], quotient = (x + (INT32_C(1) << 22)) >> 23;
        store32(bytes + 4 * k, (uint32_t)not_negative(x - quotient * MLDSA_Q));
    }
}

static void store_row(uint8_t *row, const uint8_t rho[32], unsigned i, roomy_poly *scratch) {
    for (unsigned j = 0; j < MLDSA_L; j++) {
        MLDSA(sample_entry)(&scratch->f, rho, i, j);
        store(row + MLDSA_STORED(j), &scratch->f);
    }
}

/* Each word has an odd weight of its own, so any damage to one word or to two bits changes the sum.
 * It guards against accidents, and not against someone who can write the key. */
static PKM4_OWN_FRAME uint64_t checksum(const uint8_t *expanded) {
    const uint32_t step = pkm4_opaque(UINT32_C(0x9E3779BA));
    uint32_t weight = 1;
    uint64_t sum = 1; /* or zeros would pass */
#pragma GCC unroll 8
    for (const uint8_t *at = expanded + MLDSA_EXPANDED_SK;
         at != expanded + MLDSA_EXPANDED_SECRET_BYTES; at += 4) {
        sum += pkm4_product(pkm4_load32(at), weight += step);
    }
    return sum;
}

bool MLDSA(is_intact)(const uint8_t *expanded) {
    if (!has_tag(expanded, MLDSA_SECRET_TAG)) {
        return false;
    }
    const uint8_t *stored = expanded + MLDSA_EXPANDED_CHECKSUM;
    uint64_t sum = checksum(expanded);
    return is_zero((pkm4_load32(stored) ^ (uint32_t)sum) |
                   (pkm4_load32(stored + 4) ^ (uint32_t)(sum >> 32)));
}

static PKM4_OWN_FRAME void expand_public_key(uint8_t *expanded, const uint8_t *pk) {
    union {
        roomy_poly entry;
        shake256incctx hash;
    } w;
    MLDSA(hash_key)(expanded + MLDSA_EXPANDED_TR, &w.hash, pk);
    for (unsigned i = 0; i < MLDSA_K; i++) {
        uint8_t *row = expanded + MLDSA_EXPANDED_ROW(i);
        store_row(row, pk, i, &w.entry);
        MLDSA(unpack_t1)(&w.entry.f, pk + MLDSA_PK_T1(i));
        MLDSA(ntt)(&w.entry.f);
        store(row + MLDSA_STORED(MLDSA_L), &w.entry.f);
    }
    store32(expanded, MLDSA_PUBLIC_TAG);
}

/* It checks the copy that it keeps, with the matrix that it keeps. */
static PKM4_OWN_FRAME int expand_secret_key(uint8_t *expanded, const uint8_t *plain) {
    key_work w;
    uint8_t rho[32], *matrix = expanded + MLDSA_EXPANDED_MATRIX;
    const uint8_t *sk = memcpy(expanded + MLDSA_EXPANDED_SK, plain, MLDSA_SECRET_KEY_BYTES);
    copy_rho(rho, sk);
    for (unsigned i = 0; i < MLDSA_K; i++) {
        store_row(matrix + MLDSA_STORED(i * MLDSA_L), rho, i, &w.row.sum);
    }
    if (!MLDSA(is_in_range)(sk) || !MLDSA(is_consistent)(&w, sk, rho, matrix)) {
        memset(expanded, 0, MLDSA_EXPANDED_SECRET_BYTES);
        return -1;
    }
    for (unsigned k = 0; k < MLDSA_PAIRS; k++) {
        MLDSA(transform_pair)(&w.row.sum.f, sk, k, slot(&w.row, 0));
        store(expanded + MLDSA_EXPANDED_PAIR(k), &w.row.sum.f);
    }
    uint64_t sum = checksum(expanded);
    store32(expanded + MLDSA_EXPANDED_CHECKSUM, (uint32_t)sum);
    store32(expanded + MLDSA_EXPANDED_CHECKSUM + 4, (uint32_t)(sum >> 32));
    store32(expanded, MLDSA_SECRET_TAG);
    return 0;
}

/* Any bytes are a public key, and none of them is a secret to be wiped. */
int MLDSA(expand_public_key)(uint8_t *expanded, const uint8_t *pk) {
    expand_public_key(expanded, pk);
    return 0;
}

int MLDSA(expand_secret_key)(uint8_t *expanded, const uint8_t *sk) {
    int status = expand_secret_key(expanded, sk);
    pkm4_wipe(MLDSA_CHECK_STACK + sizeof(roomy_poly)); /* the portable sampler has one more */
    return status;
}
