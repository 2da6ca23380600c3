/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The ladder whose step is x448_step_m4small.S. */
#include "x448_multiply.h"

/* Doubles the first point, or the second if the bit is 1. Leaves that first, and the sum of the two
 * second. u is that of their difference. */
void x448_ladder_step(x448_point *first, x448_point *second, const fe448 *u, uint32_t bit);

PKM4_OWN_FRAME void x448_multiply(x448_point *product, const uint32_t k[FE448_WORDS],
                                  const fe448 *u) {
    x448_point other;
    fe448_set(&product->x, 1);
    fe448_set(&product->z, 0);
    other.x = *u;
    fe448_set(&other.z, 1);
    /* The points change roles wherever a bit differs from the one above it. */
    uint32_t above = 0;
    for (int t = 447; t >= 0; t--) {
        uint32_t k_t = k[t >> 5] >> (t & 31) & 1;
        x448_ladder_step(product, &other, u, k_t ^ above);
        above = k_t;
    }
    /* The scalar is even, so its multiple is the point that was doubled last. */
}
