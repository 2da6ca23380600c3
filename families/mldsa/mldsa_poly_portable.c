/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "mldsa_poly.h"

#include "fips202.h"
#include "mldsa_zetas.h" /* 2^32 1753^BitRev8(k) */
#include "pkm4_bytes.h"

#include <string.h>

PKM4_VARIABLE_TIME_ON_AVR;

#define Q MLDSA_Q
#define UNDO_ALL INT32_C(41978) /* 2^64 / 256 mod q */
#define ONE INT32_C(-4186625)   /* 2^32 mod q */

void MLDSA(ntt)(poly *f) {
    const int32_t *next_zeta = zetas + 1;
    for (unsigned length = 128; length; length /= 2) {
        int32_t *x = f->at;
        do {
            const int32_t zeta = *next_zeta++, *end = x + length;
            do {
                int32_t t = product(zeta, x[length]), first = *x;
                x[length] = first - t;
                *x++ = first + t;
            } while (x != end);
        } while ((x += length) != f->at + MLDSA_N);
    }
}

static void scale(poly *f, int32_t factor) {
    for (unsigned k = 0; k < MLDSA_N; k++) {
        f->at[k] = product(f->at[k], factor);
    }
}

void MLDSA(inverse_ntt)(poly *f) {
    const int32_t *next_zeta = zetas + 255;
    scale(f, ONE); /* below q, so that eight doublings fit */
    for (unsigned length = 1; length < MLDSA_N; length *= 2) {
        for (int32_t *x = f->at; x != f->at + MLDSA_N; x += length) {
            const int32_t zeta = *next_zeta--, *end = x + length;
            do {
                int32_t first = *x, second = x[length];
                x[length] = product(zeta, second - first);
                *x++ = first + second;
            } while (x != end);
        }
    }
    scale(f, UNDO_ALL);
}

void MLDSA(multiply)(poly *c, const poly *a, const poly *b) {
    for (unsigned k = 0; k < MLDSA_N; k++) {
        c->at[k] = product(a->at[k], b->at[k]);
    }
}

/* RejNTTPoly */
void MLDSA(add_matrix_product)(roomy_poly *sum, const poly *f, const uint8_t rho[32], unsigned row,
                               unsigned column) {
    uint8_t block[SHAKE128_RATE];
    shake128ctx xof;
    memcpy(block, rho, 32);
    block[32] = (uint8_t)column, block[33] = (uint8_t)row;
    shake128_absorb(&xof, block, 34);
    for (unsigned k = 0; k < MLDSA_N;) {
        shake128_squeezeblocks(block, 1, &xof);
        for (const uint8_t *b = block; b < block + sizeof block && k < MLDSA_N; b += 3) {
            int32_t a = b[0] | (int32_t)b[1] << 8 | (int32_t)(b[2] & 127) << 16;
            if (a < Q) {
                sum->f.at[k] += product(a, f->at[k]);
                k++;
            }
        }
    }
    shake128_ctx_release(&xof);
}

/* As its product with 1. */
void MLDSA(sample_entry)(poly *f, const uint8_t rho[32], unsigned row, unsigned column) {
    roomy_poly sum = {0};
    for (unsigned k = 0; k < MLDSA_N; k++) {
        f->at[k] = ONE;
    }
    MLDSA(add_matrix_product)(&sum, f, rho, row, column);
    *f = sum.f;
}

/* Fields of up to 24 bits, from the lowest bit up. */
typedef struct {
    uint8_t *next;
    uint32_t pending;
    unsigned bits;
} writer;

static void put(writer *w, int32_t field, unsigned bits) {
    w->pending |= (uint32_t)field << w->bits;
    for (w->bits += bits; w->bits >= 8; w->bits -= 8, w->pending >>= 8) {
        *w->next++ = (uint8_t)w->pending;
    }
}

/* f = offset - weight field */
static void unpack(poly *f, const uint8_t *bytes, unsigned width, int32_t offset, int32_t weight) {
    uint32_t pending = 0;
    for (unsigned k = 0, bits = 0; k < MLDSA_N; k++, bits -= width) {
        uint32_t field = pending;
        pending >>= width;
        if (bits < width) {
            uint32_t word = pkm4_load32(bytes);
            field |= word << bits;
            pending = word >> (width - bits);
            bytes += 4, bits += 32;
        }
        f->at[k] = offset - weight * (int32_t)(field & ((UINT32_C(1) << width) - 1));
    }
}

void MLDSA(unpack_small)(poly *f, const uint8_t *bytes) {
    unpack(f, bytes, MLDSA_ETA_BITS, MLDSA_ETA, 1);
}

void MLDSA(unpack_t0)(poly *f, const uint8_t *bytes) {
    unpack(f, bytes, 13, 4096, 1);
}

void MLDSA(unpack_t1)(poly *f, const uint8_t *bytes) {
    unpack(f, bytes, 10, 0, 8192);
}

void MLDSA(unpack_z)(poly *f, const uint8_t *bytes) {
    unpack(f, bytes, MLDSA_GAMMA1_BITS + 1, MLDSA_GAMMA1, 1);
}

void MLDSA(pack_fields)(const poly *f, uint8_t *bytes) {
    writer out = {bytes, 0, 0};
    for (unsigned k = 0; k < MLDSA_N; k++) {
        put(&out, f->at[k], MLDSA_ETA_BITS);
    }
}

void MLDSA(pack_z)(const poly *f, uint8_t *bytes) {
    writer out = {bytes, 0, 0};
    for (unsigned k = 0; k < MLDSA_N; k++) {
        put(&out, MLDSA_GAMMA1 - f->at[k], MLDSA_GAMMA1_BITS + 1);
    }
}

void MLDSA(power2round)(const poly *a, const poly *b, uint8_t *t1, uint8_t *t0) {
    writer high = {t1, 0, 0}, low = {t0, 0, 0};
    for (unsigned k = 0; k < MLDSA_N; k++) {
        int32_t t = not_negative(a->at[k] + b->at[k]), rounded = (t + 4095) >> 13;
        put(&high, rounded, 10);
        put(&low, 4096 - (t - rounded * 8192), 13);
    }
}

/* The reciprocal is too large by less than 1 in 2^48, which no number below 2^24 notices. */
void MLDSA(decompose)(poly *w, uint8_t *w1) {
    const uint32_t reciprocal = (uint32_t)((UINT64_C(1) << 48) / (2 * MLDSA_GAMMA2) + 1);
    writer out = {w1, 0, 0};
    for (unsigned k = 0; k < MLDSA_N; k++) {
        int32_t r = not_negative(w->at[k]);
        int32_t high = (int32_t)((uint64_t)(uint32_t)(r + MLDSA_GAMMA2 - 1) * reciprocal >> 48);
        int32_t is_last = sign_mask(MLDSA_STEPS - 1 - high); /* q - 1, which counts as -1 */
        w->at[k] = r - high * 2 * MLDSA_GAMMA2 + is_last;
        put(&out, high & ~is_last, MLDSA_W1_BITS);
    }
}

uint32_t MLDSA(add_checked)(poly *sum, const poly *f, int32_t scale, int32_t most) {
    uint32_t count = 0;
    for (unsigned k = 0; k < MLDSA_N; k++) {
        int32_t part = (int32_t)((uint32_t)f->at[k] * (uint32_t)scale + (UINT32_C(1) << 21)) >> 22;
        int32_t x = sum->at[k] += part;
        count += (uint32_t)((most - x) | (most + x)) >> 31;
    }
    return count;
}
