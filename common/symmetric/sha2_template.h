/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* SHA-2 for one word size. The file that includes this defines word, ROUNDS, the four sigma
 * functions, swap_bytes, round_constants, its own name for compress, and HAS_ASSEMBLY if that is
 * written elsewhere. */
#include "../sha2.h"
#include "hash_cycles.h"

#include <string.h>

enum { BLOCK = 16 * sizeof(word), CHAIN = 8 * sizeof(word) };

static inline word load(const uint8_t *bytes) {
    word x;
    __builtin_memcpy(&x, bytes, sizeof x);
    return swap_bytes(x);
}

static inline void store(uint8_t *bytes, word x) {
    x = swap_bytes(x);
    __builtin_memcpy(bytes, &x, sizeof x);
}

#ifdef __OPTIMIZE_SIZE__
/* newlib's memcpy and memset take 470 bytes. The empty statements keep these from becoming them. */
static void copy(uint8_t *to, const uint8_t *from, size_t size) {
    for (; size >= 4; size -= 4, to += 4, from += 4) {
        __builtin_memcpy(to, from, 4);
        __asm__("" : "+r"(to));
    }
    while (size--) {
        *to++ = *from++;
        __asm__("" : "+r"(to));
    }
}

static void clear_block(uint8_t *block) {
    for (const uint8_t *end = block + BLOCK; block != end; block += 8) {
        __builtin_memcpy(block, &(uint64_t){0}, 8);
        __asm__("" : "+r"(block));
    }
}
#else
#define copy memcpy
#define clear_block(block) memset(block, 0, BLOCK)
#endif

#ifdef HAS_ASSEMBLY
void compress(uint8_t *chain, const uint8_t *block);
#else
static void compress(uint8_t *chain, const uint8_t *block) {
    word w[16], v[8];
    for (unsigned k = 0; k < 16; k++) {
        w[k] = load(block + k * sizeof(word));
        v[k % 8] = load(chain + k % 8 * sizeof(word));
    }
    for (unsigned round = 0; round < ROUNDS; round += 16) {
#pragma GCC unroll 16
        for (unsigned k = 0; k < 16; k++) { /* the names move through v, and the values stay */
            word a = v[-k % 8], b = v[(1 - k) % 8], c = v[(2 - k) % 8];
            word e = v[(4 - k) % 8], f = v[(5 - k) % 8], g = v[(6 - k) % 8];
            word t = v[(7 - k) % 8] + SIGMA1(e) + (g ^ (e & (f ^ g))) +
                     READ(word, round_constants[round + k]) + w[k];
            v[(3 - k) % 8] += t;
            v[(7 - k) % 8] = t + SIGMA0(a) + (b ^ ((a ^ b) & (b ^ c)));
        }
        if (round + 16 < ROUNDS) {
#pragma GCC unroll 16
            for (unsigned k = 0; k < 16; k++) {
                w[k] += sigma0(w[(k + 1) % 16]) + w[(k + 9) % 16] + sigma1(w[(k + 14) % 16]);
            }
        }
    }
    for (unsigned k = 0; k < 8; k++, chain += sizeof(word)) {
        store(chain, load(chain) + v[k]);
    }
}
#endif

static uint64_t add_to_count(uint8_t *ctx, size_t bytes) {
    uint64_t count;
    __builtin_memcpy(&count, ctx + CHAIN, 8);
    count = __builtin_bswap64(__builtin_bswap64(count) + bytes);
    __builtin_memcpy(ctx + CHAIN, &count, 8);
    return __builtin_bswap64(count);
}

static void start(uint8_t *ctx, const IN_FLASH word initial[8]) {
    for (unsigned k = 0; k < 8; k++) {
        store(ctx + k * sizeof(word), READ(word, initial[k]));
    }
    __builtin_memcpy(ctx + CHAIN, &(uint64_t){0}, 8);
}

static void blocks(uint8_t *ctx, const uint8_t *in, size_t count) {
    COUNT_AS_HASHING;
    add_to_count(ctx, count * BLOCK);
    for (; count--; in += BLOCK) {
        compress(ctx, in);
    }
}

static void finish(uint8_t *out, size_t outlen, uint8_t *ctx, const uint8_t *in, size_t inlen) {
    blocks(ctx, in, inlen / BLOCK);
    COUNT_AS_HASHING;
    size_t rest = inlen % BLOCK;
    uint64_t bits = __builtin_bswap64(8 * add_to_count(ctx, rest));
    uint8_t last[BLOCK];
    clear_block(last);
    if (rest) {
        copy(last, in + inlen - rest, rest);
    }
    last[rest] = 0x80;
    if (rest >= BLOCK - 2 * sizeof(word)) {
        compress(ctx, last);
        clear_block(last);
    }
    __builtin_memcpy(last + BLOCK - 8, &bits, 8);
    compress(ctx, last);
    copy(out, ctx, outlen);
}

#define SHA2(bits)                                                                           \
    void sha##bits##_inc_init(sha##bits##ctx *state) {                                       \
        start(state->ctx, sha##bits##_initial);                                              \
    }                                                                                        \
    void sha##bits##_inc_blocks(sha##bits##ctx *state, const uint8_t *in, size_t inblocks) { \
        blocks(state->ctx, in, inblocks);                                                    \
    }                                                                                        \
    void sha##bits##_inc_finalize(uint8_t *out, sha##bits##ctx *state, const uint8_t *in,    \
                                  size_t inlen) {                                            \
        finish(out, bits / 8, state->ctx, in, inlen);                                        \
    }                                                                                        \
    void sha##bits##_inc_ctx_clone(sha##bits##ctx *dest, const sha##bits##ctx *src) {        \
        *dest = *src;                                                                        \
    }                                                                                        \
    void sha##bits##_inc_ctx_release(sha##bits##ctx *state) {                                \
        (void)state;                                                                         \
    }                                                                                        \
    void sha##bits(uint8_t *out, const uint8_t *in, size_t inlen) {                          \
        sha##bits##ctx state;                                                                \
        start(state.ctx, sha##bits##_initial);                                               \
        finish(out, bits / 8, state.ctx, in, inlen);                                         \
    }
