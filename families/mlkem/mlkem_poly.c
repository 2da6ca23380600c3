/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "mlkem_poly.h"

#include <string.h>

#include "fips202.h"
#include "mlkem_zetas.h" /* 17^BitRev7(k) */
#include "pkm4_secrets.h"

PKM4_VARIABLE_TIME_ON_AVR;

#define Q ((uint32_t)MLKEM_Q)
#define INVERSE_OF_128 3303

/* floor(n / q) for n < 2^25, without a division. 20158 is floor(2^26 / q), and the estimate falls
 * short of n / q by less than 2^10 / q + 1 / 2 < 1 before it is rounded down. */
static uint32_t quotient(uint32_t n) {
    uint32_t estimate = (n >> 10) * 20158 >> 16;
    return estimate + pkm4_opaque((Q - 1 - (n - estimate * Q)) >> 31);
}

static uint16_t reduce(uint32_t n) {
    return (uint16_t)(n - quotient(n) * Q);
}

static uint16_t multiply(uint32_t a, uint32_t b) {
    return reduce(a * b);
}

void MLKEM(poly_encode)(uint8_t *bytes, const mlkem_poly *f, unsigned d) {
    uint32_t pending = 0;
    for (unsigned k = 0, bits = 0; k < MLKEM_N; k++) {
        pending |= (uint32_t)f->at[k] << bits;
        for (bits += d; bits >= 8; bits -= 8, pending >>= 8) {
            *bytes++ = (uint8_t)pending;
        }
    }
}

void MLKEM(poly_decode)(mlkem_poly *f, const uint8_t *bytes, unsigned d) {
    uint32_t pending = 0;
    for (unsigned k = 0, bits = 0; k < MLKEM_N; k++, bits -= d, pending >>= d) {
        for (; bits < d; bits += 8) {
            pending |= (uint32_t)*bytes++ << bits;
        }
        f->at[k] = (uint16_t)(pending & ((1u << d) - 1));
    }
}

void MLKEM(poly_reduce)(mlkem_poly *f) {
    for (unsigned k = 0; k < MLKEM_N; k++) {
        f->at[k] = reduce(f->at[k]);
    }
}

void MLKEM(poly_compress)(mlkem_poly *f, unsigned d) {
    for (unsigned k = 0; k < MLKEM_N; k++) {
        f->at[k] = (uint16_t)(quotient(((uint32_t)f->at[k] << d) + Q / 2) & ((1u << d) - 1));
    }
}

void MLKEM(poly_decompress)(mlkem_poly *f, unsigned d) {
    for (unsigned k = 0; k < MLKEM_N; k++) {
        f->at[k] = (uint16_t)((f->at[k] * Q + (1u << (d - 1))) >> d);
    }
}

void MLKEM(poly_sample_uniform)(mlkem_poly *f, const uint8_t rho[32], uint8_t first,
                                uint8_t second) {
    uint8_t block[SHAKE128_RATE];
    shake128ctx xof;
    memcpy(block, rho, 32);
    block[32] = first, block[33] = second;
    shake128_absorb(&xof, block, 34);
    for (unsigned count = 0; count < MLKEM_N;) {
        shake128_squeezeblocks(block, 1, &xof);
        for (const uint8_t *c = block; c < block + sizeof block && count < MLKEM_N; c += 3) {
            uint16_t d1 = c[0] + 256 * (c[1] & 15), d2 = (c[1] >> 4) + 16 * c[2];
            if (d1 < Q) {
                f->at[count++] = d1;
            }
            if (d2 < Q && count < MLKEM_N) {
                f->at[count++] = d2;
            }
        }
    }
    shake128_ctx_release(&xof);
}

void MLKEM(poly_sample_noise)(mlkem_poly *f, const uint8_t seed[32], uint8_t nonce, unsigned eta) {
    uint8_t bytes[64 * MLKEM_ETA1];
    memcpy(bytes, seed, 32);
    bytes[32] = nonce;
    shake256(bytes, 64 * eta, bytes, 33);
    MLKEM(poly_decode)(f, bytes, 2 * eta);
    for (unsigned k = 0; k < MLKEM_N; k++) {
        uint32_t x = 0, y = 0;
        for (unsigned j = 0; j < eta; j++) {
            x += f->at[k] >> j & 1;
            y += f->at[k] >> (eta + j) & 1;
        }
        f->at[k] = reduce(Q + x - y);
    }
}

void MLKEM(poly_ntt)(mlkem_poly *f) {
    for (unsigned length = 128, i = 1; length >= 2; length /= 2) {
        for (unsigned start = 0; start < MLKEM_N; start += 2 * length) {
            uint16_t zeta = zetas[i++];
            for (unsigned j = start; j < start + length; j++) {
                uint16_t t = multiply(zeta, f->at[j + length]);
                f->at[j + length] = reduce(Q + f->at[j] - t);
                f->at[j] = reduce(f->at[j] + t);
            }
        }
    }
}

void MLKEM(poly_inverse_ntt)(mlkem_poly *f) {
    for (unsigned length = 2, i = 127; length <= 128; length *= 2) {
        for (unsigned start = 0; start < MLKEM_N; start += 2 * length) {
            uint16_t zeta = zetas[i--];
            for (unsigned j = start; j < start + length; j++) {
                uint16_t t = f->at[j];
                f->at[j] = reduce(t + f->at[j + length]);
                f->at[j + length] = multiply(zeta, Q + f->at[j + length] - t);
            }
        }
    }
    for (unsigned k = 0; k < MLKEM_N; k++) {
        f->at[k] = multiply(f->at[k], INVERSE_OF_128);
    }
}

void MLKEM(poly_add)(mlkem_poly *sum, const mlkem_poly *f) {
    for (unsigned k = 0; k < MLKEM_N; k++) {
        sum->at[k] = reduce(sum->at[k] + f->at[k]);
    }
}

void MLKEM(poly_subtract)(mlkem_poly *difference, const mlkem_poly *f) {
    for (unsigned k = 0; k < MLKEM_N; k++) {
        difference->at[k] = reduce(Q + difference->at[k] - f->at[k]);
    }
}

void MLKEM(poly_add_product)(mlkem_poly *sum, const mlkem_poly *f, const mlkem_poly *g) {
    for (unsigned k = 0; k < MLKEM_N; k += 2) {
        /* 17^(2 BitRev7(k / 2) + 1): the last layer's factors, each with both signs. */
        uint32_t zeta = zetas[64 + k / 4], gamma = k % 4 ? Q - zeta : zeta;
        uint32_t a0 = f->at[k], a1 = f->at[k + 1], b0 = g->at[k], b1 = g->at[k + 1];
        sum->at[k] = reduce(sum->at[k] + a0 * b0 + multiply(a1, b1) * gamma);
        sum->at[k + 1] = reduce(sum->at[k + 1] + a0 * b1 + a1 * b0);
    }
}
