/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The assembly's functions. Its file gives the bound of each, which the generator has checked for
 * the order in which mlkem_pke_m4.c calls them. */
#ifndef MLKEM_KERNELS_H
#define MLKEM_KERNELS_H

#include "mlkem_params.h"
#include "pkm4_lanes.h"

enum { SLACK = 16, PIECE = 64 };

typedef struct {
    int16_t at[MLKEM_N];
} __attribute__((aligned(4))) poly;

typedef struct {
    poly f;
    int16_t slack[SLACK]; /* for what the sampler makes too many */
} sampled_poly;

_Static_assert(sizeof(sampled_poly) == MLKEM_ENTRY_BYTES, "a row of an expanded key is an operand");

void MLKEM(ntt)(poly *f);
void MLKEM(inverse_ntt)(poly *f); /* of an inner product, however the folder makes that */

/* In these products, `a` may have any alignment. That of an inner product is K sampled_poly. */
extern const uint32_t MLKEM(gammas)[MLKEM_N / 4];
void MLKEM(inner_product)(poly *sum, const void *a, const poly *b, const uint32_t *gammas);
void MLKEM(add_inner_product)(poly *sum, const void *a, const poly *b, const uint32_t *gammas);
void MLKEM(add_piece)(int16_t *sum, const void *a, const int16_t *b, const uint32_t *gammas);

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

/* SampleNTT */
PKM4_INLINE void sample_entry(sampled_poly *entry, const uint8_t *rho, unsigned nonce,
                              pkm4_lanes *state) {
    int16_t *out = entry->f.at, *end = out + MLKEM_N;
    pkm4_lanes_start(state, SHAKE128_LANES, rho, 4, nonce, 2);
    while (out < end) {
        pkm4_lanes_next(state);
        out = (int16_t *)(uintptr_t)MLKEM(sample_lanes)(out, end, state->lane,
                                                        state->lane + SHAKE128_LANES);
    }
}

#endif
