/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "crandall_ladder.h"

/* The points change places wherever a bit differs from the one above it. The lowest bit is zero,
 * so the product ends up first. */
void CURVE(multiply)(montgomery_point *product, const fe *scalar, const fe *u) {
    ladder_state state = {.a = {{1}}, .b = {{1}}, .u = *u};
    uint32_t swaps[FE_WORDS], above = 0;
    fe_add(&state.c, u, &state.a);
    fe_sub(&state.d, u, &state.a);
    for (unsigned k = FE_WORDS; k--; above = scalar->word[k]) {
        swaps[k] = scalar->word[k] ^ scalar->word[k] >> 1 ^ above << 31;
    }
    CURVE(ladder_steps)(&state, swaps);
    fe_add(&product->x, &state.a, &state.b);
    fe_sub(&product->z, &state.a, &state.b);
}
