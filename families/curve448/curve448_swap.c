/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "curve448_field.h"

void fe448_swap(fe448 *a, fe448 *b, uint32_t bit) {
    uint32_t mask = pkm4_opaque(-bit);
    for (unsigned k = 0; k < FE448_WORDS; k++) {
        uint32_t x = a->word[k], y = b->word[k], change = (x ^ y) & mask;
        a->word[k] = x ^ change;
        b->word[k] = y ^ change;
    }
}
