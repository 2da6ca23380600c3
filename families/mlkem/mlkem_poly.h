/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The ring of FIPS 203, section 4, in portable C. Every coefficient is in [0, q). */
#ifndef MLKEM_POLY_H
#define MLKEM_POLY_H

#include <stdint.h>

#include "mlkem_params.h"

typedef struct {
    uint16_t at[MLKEM_N];
} mlkem_poly;

/* ByteEncode and ByteDecode, on 32 d bytes. Decoding 12 bits leaves the reduction to the caller. */
void MLKEM(poly_encode)(uint8_t *bytes, const mlkem_poly *f, unsigned d);
void MLKEM(poly_decode)(mlkem_poly *f, const uint8_t *bytes, unsigned d);
void MLKEM(poly_reduce)(mlkem_poly *f);

void MLKEM(poly_compress)(mlkem_poly *f, unsigned d);
void MLKEM(poly_decompress)(mlkem_poly *f, unsigned d);

/* SampleNTT(rho, first, second), and SamplePolyCBD(PRF(seed, nonce)). */
void MLKEM(poly_sample_uniform)(mlkem_poly *f, const uint8_t rho[32], uint8_t first,
                                uint8_t second);
void MLKEM(poly_sample_noise)(mlkem_poly *f, const uint8_t seed[32], uint8_t nonce, unsigned eta);

void MLKEM(poly_ntt)(mlkem_poly *f);
void MLKEM(poly_inverse_ntt)(mlkem_poly *f);

/* sum += f, difference -= f, and sum += MultiplyNTTs(f, g). */
void MLKEM(poly_add)(mlkem_poly *sum, const mlkem_poly *f);
void MLKEM(poly_subtract)(mlkem_poly *difference, const mlkem_poly *f);
void MLKEM(poly_add_product)(mlkem_poly *sum, const mlkem_poly *f, const mlkem_poly *g);

#endif
