/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The key schedule and the modes, for both implementations. A word is a column, its first row in
 * the low byte. The file that includes this defines:
 *   AT_ONCE                                     blocks in a group
 *   substitute(word)                            the S-box on four bytes
 *   prepare(schedule, rounds)                   turns 4 (rounds + 1) key words into its own form
 *   encrypt(out, in, groups, schedule, rounds)  at least one group; out may be in */
#include "hash_cycles.h"

#include <string.h>

static void expand(uint32_t *w, const unsigned char *key, unsigned key_words) {
    COUNT_AS_HASHING;
    uint32_t constant = 1;
    memcpy(w, key, 4 * key_words);
    for (unsigned k = key_words, phase = 0; k < 4 * (key_words + 7); k++) {
        uint32_t t = w[k - 1];
        if (phase == 0) {
            t = substitute(t >> 8 | t << 24) ^ constant;
            constant = constant << 1 ^ (constant >> 7) * 0x11B;
        } else if (key_words == 8 && phase == 4) {
            t = substitute(t);
        }
        w[k] = w[k - key_words] ^ t;
        phase = phase + 1 < key_words ? phase + 1 : 0;
    }
    prepare(w, key_words + 6);
}

enum { GROUP = AT_ONCE * AES_BLOCKBYTES };

static inline void ecb(unsigned char *out, const unsigned char *in, size_t size,
                       const uint32_t *schedule, unsigned rounds) {
    COUNT_AS_HASHING;
    size_t rest = size % GROUP;
    if (size >= GROUP) {
        encrypt(out, in, size / GROUP, schedule, rounds);
    }
    if (rest) {
        unsigned char last[GROUP] = {0};
        memcpy(last, in + size - rest, rest);
        encrypt(last, last, 1, schedule, rounds);
        memcpy(out + size - rest, last, rest);
    }
}

static void write_counters(unsigned char *out, size_t size, const uint32_t nonce[3],
                           uint32_t counter) {
    for (const unsigned char *end = out + size; out != end; out += AES_BLOCKBYTES) {
        const uint32_t block[] = {nonce[0], nonce[1], nonce[2], __builtin_bswap32(counter++)};
#pragma GCC unroll 4
        for (unsigned k = 0; k < 4; k++) {
            __builtin_memcpy(out + 4 * k, block + k, 4);
        }
    }
}

/* The counters are encrypted where the stream will be. */
static __attribute__((unused)) void ctr(unsigned char *out, size_t size, const unsigned char *iv,
                                        const uint32_t *schedule, unsigned rounds) {
    COUNT_AS_HASHING;
    uint32_t nonce[3];
    size_t rest = size % GROUP, whole = size - rest;
    __builtin_memcpy(nonce, iv, sizeof nonce);
    if (whole) {
        write_counters(out, whole, nonce, 0);
        encrypt(out, out, whole / GROUP, schedule, rounds);
    }
    if (rest) {
        unsigned char last[GROUP];
        write_counters(last, GROUP, nonce, (uint32_t)(whole / AES_BLOCKBYTES));
        encrypt(last, last, 1, schedule, rounds);
        memcpy(out + whole, last, rest);
    }
}

#define AES(bits, suffix)                                                                        \
    void aes##bits##_ecb_keyexp##suffix(aes##bits##ctx##suffix *ctx, const unsigned char *key) { \
        expand(ctx->sk_exp, key, bits / 32);                                                     \
    }                                                                                            \
    void aes##bits##_ctr_keyexp##suffix(aes##bits##ctx##suffix *ctx, const unsigned char *key) { \
        expand(ctx->sk_exp, key, bits / 32);                                                     \
    }                                                                                            \
    void aes##bits##_ecb##suffix(unsigned char *out, const unsigned char *in, size_t nblocks,    \
                                 const aes##bits##ctx##suffix *ctx) {                            \
        ecb(out, in, AES_BLOCKBYTES * nblocks, ctx->sk_exp, bits / 32 + 6);                      \
    }                                                                                            \
    void aes##bits##_ctr##suffix(unsigned char *out, size_t outlen, const unsigned char *iv,     \
                                 const aes##bits##ctx##suffix *ctx) {                            \
        ctr(out, outlen, iv, ctx->sk_exp, bits / 32 + 6);                                        \
    }                                                                                            \
    void aes##bits##_ctx_release##suffix(aes##bits##ctx##suffix *ctx) {                          \
        (void)ctx;                                                                               \
    }
