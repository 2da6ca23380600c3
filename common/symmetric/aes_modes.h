/* The key schedule and the modes, for both implementations. A word is a column, its first row in
 * the low byte. The file that includes this defines:
 *   AT_ONCE                                     blocks that encrypt takes
 *   substitute(word)                            the S-box on four bytes
 *   prepare(schedule, rounds)                   turns 4 (rounds + 1) key words into its own form
 *   encrypt(words, schedule, rounds)            in place */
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

static void ecb(unsigned char *out, const unsigned char *in, size_t size, const uint32_t *schedule,
                unsigned rounds) {
    COUNT_AS_HASHING;
    uint32_t words[4 * AT_ONCE] = {0};
    for (size_t done = 0; done < size; done += sizeof words) {
        size_t part = size - done < sizeof words ? size - done : sizeof words;
        memcpy(words, in + done, part);
        encrypt(words, schedule, rounds);
        memcpy(out + done, words, part);
    }
}

static void ctr(unsigned char *out, size_t size, const unsigned char *nonce,
                const uint32_t *schedule, unsigned rounds) {
    COUNT_AS_HASHING;
    uint32_t words[4 * AT_ONCE], counter = 0;
    for (size_t done = 0; done < size; done += sizeof words) {
        for (unsigned k = 0; k < 4 * AT_ONCE; k += 4) {
            __builtin_memcpy(words + k, nonce, 12);
            words[k + 3] = __builtin_bswap32(counter++);
        }
        encrypt(words, schedule, rounds);
        memcpy(out + done, words, size - done < sizeof words ? size - done : sizeof words);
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
