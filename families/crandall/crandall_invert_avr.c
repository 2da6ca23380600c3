/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Inversion by Bernstein and Yang's division steps, on bytes.
 *
 * The steps take (f, g) from (p, x) to (+-1, 0). The same matrices, without their divisions, take
 * (v, r) from (0, 1) to whole numbers with v x = 2^steps f modulo p. Only then is v reduced. */
#include "ec_field.h"
#include "pkm4_flash.h"

#include <string.h>

/* A byte of each of two numbers in two's complement. */
typedef struct {
    uint8_t first, second;
} bytes;

enum { SPARE_BITS = 32 * FE_WORDS - PRIME_BITS };
enum { STEPS = 16, GROWTH = STEPS / 8, V_BYTES = GROWTH * INVERSION_BATCHES + 1 };

/* In the assembly: (first, second) = (u first + v second, q first + r second), modulo 256^count.
 * The matrix has 2^16 added to each entry. */
void CURVE(transform)(bytes *pair, uint8_t count, const uint32_t matrix[4]);
/* 2^-steps, and 2^(8 V_BYTES - 1). */
extern const PKM4_FLASH fe CURVE(inversion_constants)[2];

static uint32_t widened(uint8_t mask) {
    return (uint32_t)(int8_t)mask;
}

/* The variant that starts at delta = 1/2, which is kept as zeta = -delta - 1/2. */
static PKM4_OWN_FRAME uint16_t divide(uint32_t matrix[4], uint16_t zeta, const bytes *fg) {
    uint16_t f = fg[0].first | (uint16_t)fg[1].first << 8;
    uint16_t g = fg[0].second | (uint16_t)fg[1].second << 8;
    uint32_t u = 1, v = 0, q = 0, r = 1;
    for (uint8_t step = 0; step < STEPS; step++) {
        /* An odd g gains f, or if delta > 0 loses f and leaves its old value there. */
        uint32_t odd = widened((uint8_t)-(g & 1));
        uint32_t swap = widened((uint8_t)((int8_t)(zeta >> 8) >> 7) & (uint8_t)odd);
        g += (uint16_t)(((f & odd) ^ swap) - swap);
        q += ((u & odd) ^ swap) - swap;
        r += ((v & odd) ^ swap) - swap;
        f += g & (uint16_t)swap, u += q & swap, v += r & swap;
        zeta = (zeta ^ (uint16_t)swap) - 1;
        g >>= 1, u <<= 1, v <<= 1;
    }
    matrix[0] = u + 0x10000, matrix[1] = v + 0x10000;
    matrix[2] = q + 0x10000, matrix[3] = r + 0x10000;
    return zeta;
}

/* Extends both signs, so that the results have room. */
static PKM4_OWN_FRAME void apply(bytes *pair, uint8_t count, const uint32_t matrix[4]) {
    const bytes *top = &pair[count - 1];
    pair[count] = pair[count + 1] = (bytes){(int8_t)top->first >> 7, (int8_t)top->second >> 7};
    CURVE(transform)(pair, count + GROWTH, matrix);
}

/* v = 2^steps / x, plus 2^(8 V_BYTES - 1) to make it positive. */
static PKM4_OWN_FRAME void run_steps(bytes vr[V_BYTES], const uint8_t x[FE_BYTES]) {
    bytes fg[FE_BYTES + 1 + GROWTH];
    uint32_t matrix[4];
    uint16_t zeta = UINT16_MAX;
    for (uint8_t k = 0; k < FE_BYTES; k++) {
        fg[k] = (bytes){0xFF, x[k]};
    }
    fg[0].first = (uint8_t)-PRIME_LESS, fg[1].first = (uint8_t)((uint16_t)-PRIME_LESS >> 8);
    fg[FE_BYTES - 1].first >>= SPARE_BITS;
    fg[FE_BYTES] = (bytes){0, 0};
    vr[0] = (bytes){0, 1};
    for (uint8_t count = 1; count < V_BYTES; count += GROWTH) {
        zeta = divide(matrix, zeta, fg);
        apply(fg, FE_BYTES + 1, matrix);
        memmove(fg, fg + GROWTH, sizeof fg - GROWTH * sizeof *fg);
        apply(vr, count, matrix);
    }
    matrix[0] = (widened(fg[FE_BYTES].first) | 1) + 0x10000, matrix[1] = 0x10000;
    CURVE(transform)(vr, V_BYTES, matrix);
    vr[V_BYTES - 1].first ^= 0x80;
}

/* c = v modulo p, by Horner's rule, and then without the offset and the power of two. */
static PKM4_OWN_FRAME void finish(fe *c, const bytes vr[V_BYTES]) {
    fe part;
    memset(c, 0, sizeof *c);
    for (uint8_t at = (V_BYTES - 1) / FE_BYTES * FE_BYTES + FE_BYTES; at;) {
        at -= FE_BYTES;
        memset(&part, 0, sizeof part);
        part.word[0] = PRIME_LESS << SPARE_BITS;
        fe_mul(c, c, &part);
        for (uint8_t k = 0; k < FE_BYTES; k++) {
            ((uint8_t *)&part)[k] = at + k < V_BYTES ? vr[at + k].first : 0;
        }
        fe_add(c, c, &part);
    }
    PKM4_COPY(part, CURVE(inversion_constants)[1]);
    fe_sub(c, c, &part);
    PKM4_COPY(part, CURVE(inversion_constants)[0]);
    fe_mul(c, c, &part);
}

void fe_invert(fe *c, const fe *a) {
    bytes vr[V_BYTES];
    fe_reduce(c, a);
    run_steps(vr, (const uint8_t *)c);
    finish(c, vr);
}
