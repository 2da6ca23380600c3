/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The assembly's functions. Its file gives the bound of each, which the generator has checked for
 * the order in which mlkem_pke_m4.c calls them. */
#ifndef MLKEM_KERNELS_H
#define MLKEM_KERNELS_H

#include "mlkem_params.h"

enum { SLACK = 16, PIECE = 64 };

typedef struct {
    int16_t at[MLKEM_N];
} __attribute__((aligned(4))) poly;

typedef struct {
    poly f;
    int16_t slack[SLACK]; /* for what the sampler makes too many */
} sampled_poly;

void MLKEM(ntt)(poly *f);
void MLKEM(inverse_ntt)(poly *f); /* of an inner product, however the folder makes that */

extern const uint32_t MLKEM(gammas)[MLKEM_N / 4];
void MLKEM(inner_product)(poly *sum, const sampled_poly *a, const poly *b, const uint32_t *gammas);
void MLKEM(add_inner_product)(poly *sum, const sampled_poly *a, const poly *b,
                              const uint32_t *gammas);
void MLKEM(add_piece)(int16_t *sum, const int16_t *a, const int16_t *b, const uint32_t *gammas);

/* Returns the next coefficient's address in its low word, and the next lane's in its high one. */
uint64_t MLKEM(sample_lanes)(int16_t *out, const int16_t *end, const uint64_t *lanes,
                             const uint64_t *last);

void MLKEM(noise)(poly *f, const void *source); /* lanes if eta1 is 2, and else bytes */
void MLKEM(add_noise)(poly *f, const uint64_t *lanes);

void MLKEM(encode)(const poly *f, uint8_t *bytes);
void MLKEM(decode)(poly *f, const uint8_t *bytes);
void MLKEM(compress_u)(const poly *f, uint8_t *bytes);
void MLKEM(compress_v)(const poly *f, uint8_t *bytes);
void MLKEM(compress_message)(const poly *f, uint8_t *bytes);
void MLKEM(decompress_u)(poly *f, const uint8_t *bytes);
void MLKEM(subtract_v)(poly *f, const uint8_t *bytes);
void MLKEM(add_message)(poly *f, const uint8_t *bytes);

#endif
