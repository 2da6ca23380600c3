/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The parts of the field that take no time worth tuning. Their loops stay rolled, to save flash. */
#include "curve448_field.h"

/* Adds 2^448 - p = 2^224 + 1 if the bit is 1, and returns the carry. */
static CURVE448_ONE_COPY uint32_t add_complement(fe448 *c, const fe448 *a, uint32_t bit) {
    uint32_t carry = 0;
#pragma GCC unroll 1
    for (unsigned k = 0; k < FE448_WORDS; k++) {
        uint64_t sum = (uint64_t)a->word[k] + (carry + (bit & 0x81u >> k)); /* words 0 and 7 */
        c->word[k] = (uint32_t)sum;
        carry = (uint32_t)(sum >> 32);
    }
    return carry;
}

uint32_t fe448_reduce(fe448 *a) {
    fe448 trial;
    return add_complement(a, a, add_complement(&trial, a, 1));
}

void fe448_set(fe448 *c, uint32_t small) {
#pragma GCC unroll 1
    for (unsigned k = 0; k < FE448_WORDS; k++, small = 0) {
        c->word[k] = small;
    }
}

void fe448_decode(fe448 *c, const uint8_t bytes[FE448_BYTES]) {
#pragma GCC unroll 1
    for (unsigned k = 0; k < FE448_WORDS; k++, bytes += 4) {
        c->word[k] = bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
                     (uint32_t)bytes[3] << 24;
    }
}

void fe448_encode(uint8_t bytes[FE448_BYTES], const fe448 *a) {
#pragma GCC unroll 1
    for (unsigned k = 0; k < FE448_BYTES; k++) {
        bytes[k] = (uint8_t)(a->word[k / 4] >> 8 * (k % 4));
    }
}
