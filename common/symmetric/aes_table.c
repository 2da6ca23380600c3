/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* AES with one table: the S-box times the first column of MixColumns, rotated for the others. */
#include "../aes-publicinputs.h"
#include "aes_constants.h"

#include <string.h>

#define column(byte) READ(uint32_t, aes_column[byte])

enum { AT_ONCE = 1 };

/* The S-box of one byte of each word, a row from each. */
static inline uint32_t substitute_rows(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    return (column(a & 255) >> 8 & 0xFF) | (column(b >> 8 & 255) & 0xFF00) |
           (column(c >> 16 & 255) & 0xFF0000) | column(d >> 24) >> 8 << 24;
}

static uint32_t substitute(uint32_t word) {
    return substitute_rows(word, word, word, word);
}

static void prepare(uint32_t *schedule, unsigned rounds) {
    (void)schedule, (void)rounds;
}

#ifdef PKM4_SYMMETRIC_M4
void aes_encrypt_by_table(unsigned char *out, const unsigned char *in, const uint32_t *key,
                          const uint32_t *table, size_t blocks, unsigned rounds);

static inline void encrypt(unsigned char *out, const unsigned char *in, size_t groups,
                           const uint32_t *key, unsigned rounds) {
    aes_encrypt_by_table(out, in, key, aes_column, groups, rounds);
}
#else
static inline uint32_t rotate_left(uint32_t x, unsigned by) {
    return x << by | x >> (32 - by);
}

static inline uint32_t mix_rows(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    return column(a & 255) ^ rotate_left(column(b >> 8 & 255), 8) ^
           rotate_left(column(c >> 16 & 255), 16) ^ rotate_left(column(d >> 24), 24);
}

static void encrypt_block(uint32_t s[4], const uint32_t *key, unsigned rounds) {
    uint32_t a = s[0] ^ key[0], b = s[1] ^ key[1], c = s[2] ^ key[2], d = s[3] ^ key[3];
    for (key += 4; --rounds; key += 4) {
        uint32_t e = mix_rows(a, b, c, d), f = mix_rows(b, c, d, a), g = mix_rows(c, d, a, b);
        d = mix_rows(d, a, b, c) ^ key[3];
        a = e ^ key[0], b = f ^ key[1], c = g ^ key[2];
    }
    s[0] = substitute_rows(a, b, c, d) ^ key[0];
    s[1] = substitute_rows(b, c, d, a) ^ key[1];
    s[2] = substitute_rows(c, d, a, b) ^ key[2];
    s[3] = substitute_rows(d, a, b, c) ^ key[3];
}

static void encrypt(unsigned char *out, const unsigned char *in, size_t groups, const uint32_t *key,
                    unsigned rounds) {
    for (uint32_t words[4]; groups--; in += sizeof words, out += sizeof words) {
        memcpy(words, in, sizeof words);
        encrypt_block(words, key, rounds);
        memcpy(out, words, sizeof words);
    }
}
#endif

#include "aes_modes.h"

#ifndef AES_TABLE_CORE_ONLY
AES(128, _publicinputs)
AES(192, _publicinputs)
AES(256, _publicinputs)
#endif
