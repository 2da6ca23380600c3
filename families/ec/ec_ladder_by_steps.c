/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "ec_xdh.h"

void CURVE(ladder)(ladder_state *state, const scalar *k) {
    uint32_t above = 0;
    for (unsigned position = PRIME_BITS; position--;) {
        uint32_t bit = pkm4_bit(k->word, position);
        CURVE(ladder_step)(state, bit ^ above);
        above = bit;
    }
}
