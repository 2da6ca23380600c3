/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "k571_field.h"

#include "pkm4_secrets.h"

const fe571 fe571_zero = {{0}}, fe571_one = {{1}};

void fe571_add(fe571 *c, const fe571 *a, const fe571 *b) {
    for (unsigned k = 0; k < FE571_WORDS; k++) {
        c->word[k] = a->word[k] ^ b->word[k];
    }
}

/* Itoh and Tsujii's method: 1 / a is the square of a^(2^570 - 1), whose exponent is 570 ones. Their
 * number is doubled, or doubled and increased by one, along the bits of 570. */
void fe571_invert(fe571 *c, const fe571 *a) {
    fe571 power = *a, shifted;
    for (unsigned bit = 9; bit--;) {
        fe571_sqr_times(&shifted, &power, 570u >> (bit + 1));
        fe571_mul(&power, &power, &shifted);
        if (570u >> bit & 1) {
            fe571_sqr(&power, &power);
            fe571_mul(&power, &power, a);
        }
    }
    fe571_sqr(c, &power);
}

void fe571_swap_if(fe571 *a, fe571 *b, uint32_t bit) {
    uint32_t mask = pkm4_opaque(-bit);
    for (unsigned k = 0; k < FE571_WORDS; k++) {
        uint32_t difference = (a->word[k] ^ b->word[k]) & mask;
        a->word[k] ^= difference;
        b->word[k] ^= difference;
    }
}

uint32_t fe571_is_zero(const fe571 *a) {
    uint32_t any = 0;
    for (unsigned k = 0; k < FE571_WORDS; k++) {
        any |= a->word[k];
    }
    return ~(any | -any) >> 31;
}

void fe571_encode(uint8_t bytes[K571_BYTES], const fe571 *a) {
    for (unsigned k = 0; k < K571_BYTES; k++) {
        bytes[K571_BYTES - 1 - k] = (uint8_t)(a->word[k / 4] >> 8 * (k % 4));
    }
}

int fe571_decode(fe571 *c, const uint8_t bytes[K571_BYTES]) {
    *c = fe571_zero;
    for (unsigned k = 0; k < K571_BYTES; k++) {
        c->word[k / 4] |= (uint32_t)bytes[K571_BYTES - 1 - k] << 8 * (k % 4);
    }
    return c->word[FE571_TOP] >> FE571_TOP_BITS == 0;
}
