/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "ec_ladder.h"

/* In the assembly: a step for each bit of swaps, from bit PRIME_BITS - 1 down. */
void CURVE(ladder_steps)(ladder_state *state, const uint32_t swaps[FE_WORDS]);

void CURVE(ladder)(ladder_state *state, const scalar *k) {
    uint32_t swaps[FE_WORDS], above = 0;
    for (unsigned i = FE_WORDS; i--; above = k->word[i]) {
        swaps[i] = k->word[i] ^ (k->word[i] >> 1 | above << 31);
    }
    CURVE(ladder_steps)(state, swaps);
}
