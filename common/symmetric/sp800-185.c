/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "../sp800-185.h"

#include "sponge.h"

/* With neither a name nor a customisation, cSHAKE is SHAKE. The position needs only the low half of
 * the context's last word, so the high half remembers that until the padding. */
#define IS_PLAIN_SHAKE (UINT64_C(1) << 32)

static void absorb(uint64_t *ctx, size_t rate, const uint8_t *in, size_t size) {
    ctx[25] = (ctx[25] & IS_PLAIN_SHAKE) | sponge_absorb(ctx, rate, (uint32_t)ctx[25], in, size);
}

static void absorb_left_encoded(uint64_t *ctx, size_t rate, uint64_t number) {
    uint8_t bytes[9], count = 0;
    do {
        bytes[8 - count++] = (uint8_t)number;
    } while (number >>= 8);
    bytes[8 - count] = count;
    absorb(ctx, rate, bytes + 8 - count, count + 1u);
}

static void start(uint64_t *ctx, size_t rate, const uint8_t *name, size_t namelen,
                  const uint8_t *cstm, size_t cstmlen) {
    sponge_clear(ctx);
    ctx[25] = namelen || cstmlen ? 0 : IS_PLAIN_SHAKE;
    if (namelen || cstmlen) {
        absorb_left_encoded(ctx, rate, rate);
        absorb_left_encoded(ctx, rate, 8 * (uint64_t)namelen);
        absorb(ctx, rate, name, namelen);
        absorb_left_encoded(ctx, rate, 8 * (uint64_t)cstmlen);
        absorb(ctx, rate, cstm, cstmlen);
        if (ctx[25]) {
            sponge_end_block(ctx);
        }
        ctx[25] = 0;
    }
}

#define CSHAKE(bits, rate)                                                                         \
    void cshake##bits##_inc_init(shake##bits##incctx *state, const uint8_t *name, size_t namelen,  \
                                 const uint8_t *cstm, size_t cstmlen) {                            \
        start(state->ctx, rate, name, namelen, cstm, cstmlen);                                     \
    }                                                                                              \
    void cshake##bits##_inc_absorb(shake##bits##incctx *state, const uint8_t *input,               \
                                   size_t inlen) {                                                 \
        absorb(state->ctx, rate, input, inlen);                                                    \
    }                                                                                              \
    void cshake##bits##_inc_finalize(shake##bits##incctx *state) {                                 \
        uint8_t domain = state->ctx[25] & IS_PLAIN_SHAKE ? SPONGE_SHAKE : SPONGE_CSHAKE;           \
        sponge_pad(state->ctx, rate, (uint32_t)state->ctx[25], domain);                            \
        state->ctx[25] = 0;                                                                        \
    }                                                                                              \
    void cshake##bits##_inc_squeeze(uint8_t *output, size_t outlen, shake##bits##incctx *state) {  \
        shake##bits##_inc_squeeze(output, outlen, state);                                          \
    }                                                                                              \
    void cshake##bits##_inc_ctx_clone(shake##bits##incctx *dest, const shake##bits##incctx *src) { \
        *dest = *src;                                                                              \
    }                                                                                              \
    void cshake##bits##_inc_ctx_release(shake##bits##incctx *state) {                              \
        (void)state;                                                                               \
    }                                                                                              \
    void cshake##bits(uint8_t *output, size_t outlen, const uint8_t *name, size_t namelen,         \
                      const uint8_t *cstm, size_t cstmlen, const uint8_t *input, size_t inlen) {   \
        shake##bits##incctx state;                                                                 \
        cshake##bits##_inc_init(&state, name, namelen, cstm, cstmlen);                             \
        cshake##bits##_inc_absorb(&state, input, inlen);                                           \
        cshake##bits##_inc_finalize(&state);                                                       \
        cshake##bits##_inc_squeeze(output, outlen, &state);                                        \
    }

CSHAKE(128, SHAKE128_RATE)
CSHAKE(256, SHAKE256_RATE)
