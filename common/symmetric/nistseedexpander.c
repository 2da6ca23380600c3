/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "../nistseedexpander.h"

#include "../aes.h"

#include <string.h>

int seedexpander_init(AES_XOF_struct *ctx, const uint8_t *seed, const uint8_t *diversifier,
                      size_t maxlen) {
    if ((uint64_t)maxlen >> 31 > 1) {
        return RNG_BAD_MAXLEN;
    }
    *ctx = (AES_XOF_struct){.buffer_pos = sizeof ctx->buffer, .length_remaining = maxlen};
    memcpy(ctx->key, seed, sizeof ctx->key);
    memcpy(ctx->ctr, diversifier, 8);
    for (unsigned k = 0; k < 4; k++) {
        ctx->ctr[11 - k] = (uint8_t)((uint32_t)maxlen >> 8 * k);
    }
    return RNG_SUCCESS;
}

int seedexpander(AES_XOF_struct *ctx, uint8_t *out, size_t size) {
    if (!out || size >= ctx->length_remaining) {
        return out ? RNG_BAD_REQ_LEN : RNG_BAD_OUTBUF;
    }
    aes256ctx schedule;
    aes256_ecb_keyexp(&schedule, ctx->key);
    ctx->length_remaining -= size;
    while (size--) {
        if (ctx->buffer_pos == sizeof ctx->buffer) {
            aes256_ecb(ctx->buffer, ctx->ctr, 1, &schedule);
            ctx->buffer_pos = 0;
            for (unsigned k = 15; k >= 12 && ++ctx->ctr[k] == 0; k--) {
            }
        }
        *out++ = ctx->buffer[ctx->buffer_pos++];
    }
    return RNG_SUCCESS;
}
