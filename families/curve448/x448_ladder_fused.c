/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Sets up the ladder whose steps are x448_ladder_m4.S. */
#include "x448_multiply.h"

/* Two points, each as x + z and x - z, and the u of their difference. */
typedef struct {
    fe448 a, b, c, d, u;
} x448_ladder_state;

void x448_ladder_steps(x448_ladder_state *state, const uint32_t swaps[FE448_WORDS]);

PKM4_OWN_FRAME void x448_multiply(x448_point *product, const uint32_t k[FE448_WORDS],
                                  const fe448 *u) {
    /* The points change roles wherever a bit differs from the one above it. */
    uint32_t swaps[FE448_WORDS], above = 0;
    for (unsigned i = FE448_WORDS; i--; above = k[i]) {
        swaps[i] = k[i] ^ (k[i] >> 1 | above << 31);
    }

    x448_ladder_state state = {.a = {{1}}, .b = {{1}}, .u = *u}; /* (1 : 0) and (u : 1) */
    fe448_add(&state.c, u, &state.a);
    fe448_sub(&state.d, u, &state.a);
    x448_ladder_steps(&state, swaps);
    /* The scalar is even, so its multiple is the point that was doubled last. */
    fe448_add(&product->x, &state.a, &state.b);
    fe448_sub(&product->z, &state.a, &state.b);
}
