/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "../fips202.h"

#include "sponge.h"

static void absorb_once(uint64_t *state, size_t rate, const uint8_t *in, size_t size,
                        uint8_t domain) {
    sponge_clear(state);
    sponge_pad(state, rate, sponge_absorb(state, rate, 0, in, size), domain);
}

/* cSHAKE with no function name and two bytes of customisation: the first block is its header. */
static void absorb_customised(uint64_t *state, size_t rate, uint16_t cstm, const uint8_t *in,
                              size_t size) {
    const uint8_t header[] = {1, (uint8_t)rate, 1, 0, 1, 16, (uint8_t)cstm, (uint8_t)(cstm >> 8)};
    sponge_clear(state);
    sponge_absorb(state, rate, 0, header, sizeof header);
    sponge_end_block(state);
    sponge_pad(state, rate, sponge_absorb(state, rate, 0, in, size), SPONGE_CSHAKE);
}

#define INCREMENTAL(name, context, rate)                                                        \
    void name##_inc_init(context *state) {                                                      \
        sponge_clear(state->ctx);                                                               \
        state->ctx[25] = 0;                                                                     \
    }                                                                                           \
    void name##_inc_absorb(context *state, const uint8_t *input, size_t inlen) {                \
        state->ctx[25] = sponge_absorb(state->ctx, rate, (size_t)state->ctx[25], input, inlen); \
    }                                                                                           \
    void name##_inc_ctx_clone(context *dest, const context *src) {                              \
        *dest = *src;                                                                           \
    }                                                                                           \
    void name##_inc_ctx_release(context *state) {                                               \
        (void)state;                                                                            \
    }

#define SHAKE(name, rate)                                                                          \
    INCREMENTAL(name, name##incctx, rate)                                                          \
    void name##_inc_finalize(name##incctx *state) {                                                \
        sponge_pad(state->ctx, rate, (size_t)state->ctx[25], SPONGE_SHAKE);                        \
        state->ctx[25] = 0;                                                                        \
    }                                                                                              \
    void name##_inc_squeeze(uint8_t *output, size_t outlen, name##incctx *state) {                 \
        state->ctx[25] = sponge_squeeze(state->ctx, rate, (size_t)state->ctx[25], output, outlen); \
    }                                                                                              \
    void name##_absorb(name##ctx *state, const uint8_t *input, size_t inlen) {                     \
        absorb_once(state->ctx, rate, input, inlen, SPONGE_SHAKE);                                 \
    }                                                                                              \
    void name##_squeezeblocks(uint8_t *output, size_t nblocks, name##ctx *state) {                 \
        sponge_squeeze(state->ctx, rate, 0, output, nblocks * rate);                               \
    }                                                                                              \
    void name##_ctx_clone(name##ctx *dest, const name##ctx *src) {                                 \
        *dest = *src;                                                                              \
    }                                                                                              \
    void name##_ctx_release(name##ctx *state) {                                                    \
        (void)state;                                                                               \
    }                                                                                              \
    void name(uint8_t *output, size_t outlen, const uint8_t *input, size_t inlen) {                \
        uint64_t state[25];                                                                        \
        absorb_once(state, rate, input, inlen, SPONGE_SHAKE);                                      \
        sponge_squeeze(state, rate, 0, output, outlen);                                            \
    }                                                                                              \
    void c##name##_simple_absorb(name##ctx *state, uint16_t cstm, const uint8_t *input,            \
                                 size_t inlen) {                                                   \
        absorb_customised(state->ctx, rate, cstm, input, inlen);                                   \
    }                                                                                              \
    void c##name##_simple_squeezeblocks(uint8_t *output, size_t nblocks, name##ctx *state) {       \
        name##_squeezeblocks(output, nblocks, state);                                              \
    }                                                                                              \
    void c##name##_simple(uint8_t *output, size_t outlen, uint16_t cstm, const uint8_t *input,     \
                          size_t inlen) {                                                          \
        uint64_t state[25];                                                                        \
        absorb_customised(state, rate, cstm, input, inlen);                                        \
        sponge_squeeze(state, rate, 0, output, outlen);                                            \
    }

#define SHA3(name, rate)                                                   \
    INCREMENTAL(name, name##incctx, rate)                                  \
    void name##_inc_finalize(uint8_t *output, name##incctx *state) {       \
        sponge_pad(state->ctx, rate, (size_t)state->ctx[25], SPONGE_SHA3); \
        sponge_squeeze(state->ctx, rate, 0, output, (200 - rate) / 2);     \
    }                                                                      \
    void name(uint8_t *output, const uint8_t *input, size_t inlen) {       \
        uint64_t state[25];                                                \
        absorb_once(state, rate, input, inlen, SPONGE_SHA3);               \
        sponge_squeeze(state, rate, 0, output, (200 - rate) / 2);          \
    }

SHAKE(shake128, SHAKE128_RATE)
SHAKE(shake256, SHAKE256_RATE)
SHA3(sha3_256, SHA3_256_RATE)
SHA3(sha3_384, SHA3_384_RATE)
SHA3(sha3_512, SHA3_512_RATE)
