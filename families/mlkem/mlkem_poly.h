/* The ring of FIPS 203, section 4, in portable C. Every coefficient is in [0, q). */
#ifndef MLKEM_POLY_H
#define MLKEM_POLY_H

#include <stdint.h>

#include "mlkem_params.h"

typedef struct {
    uint16_t at[MLKEM_N];
} mlkem_poly;

extern const uint16_t mlkem_zetas[128]; /* 17^BitRev7(k) */

/* ByteEncode and ByteDecode, on 32 d bytes. Decoding 12 bits leaves the reduction to the caller. */
void mlkem_poly_encode(uint8_t *bytes, const mlkem_poly *f, unsigned d);
void mlkem_poly_decode(mlkem_poly *f, const uint8_t *bytes, unsigned d);
void mlkem_poly_reduce(mlkem_poly *f);

void mlkem_poly_compress(mlkem_poly *f, unsigned d);
void mlkem_poly_decompress(mlkem_poly *f, unsigned d);

/* SampleNTT(rho, first, second), and SamplePolyCBD(PRF(seed, nonce)). */
void mlkem_poly_sample_uniform(mlkem_poly *f, const uint8_t rho[32], uint8_t first, uint8_t second);
void mlkem_poly_sample_noise(mlkem_poly *f, const uint8_t seed[32], uint8_t nonce, unsigned eta);

void mlkem_poly_ntt(mlkem_poly *f);
void mlkem_poly_inverse_ntt(mlkem_poly *f);

/* sum += f, difference -= f, and sum += MultiplyNTTs(f, g). */
void mlkem_poly_add(mlkem_poly *sum, const mlkem_poly *f);
void mlkem_poly_subtract(mlkem_poly *difference, const mlkem_poly *f);
void mlkem_poly_add_product(mlkem_poly *sum, const mlkem_poly *f, const mlkem_poly *g);

#endif
