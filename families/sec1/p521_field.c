/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "p521_field.h"

#include "pkm4_secrets.h"

#define TOP_MASK ((UINT32_C(1) << FE521_TOP_BITS) - 1)

const fe521 fe521_zero = {{0}}, fe521_one = {{1}};

void fe521_move_if(fe521 *c, const fe521 *a, uint32_t bit) {
    uint32_t mask = pkm4_opaque(-bit);
    for (unsigned k = 0; k < FE521_WORDS; k++) {
        c->word[k] ^= (c->word[k] ^ a->word[k]) & mask;
    }
}

static PKM4_OWN_FRAME void add_word(fe521 *c, const fe521 *a, uint32_t word) {
    uint64_t carry = word;
    for (unsigned k = 0; k < FE521_WORDS; k++) {
        carry += a->word[k];
        c->word[k] = (uint32_t)carry;
        carry >>= 32;
    }
}

/* With a = low + 2^521 high, floor(a / p) is high, or one more if low + high + 1 reaches 2^521.
 * Either way it is what a + high + 1 has above bit 521. Then a - q p = a + q - 2^521 q. */
void fe521_reduce(fe521 *c, const fe521 *a) {
    fe521 trial;
    add_word(&trial, a, (a->word[FE521_TOP] >> FE521_TOP_BITS) + 1);
    add_word(c, a, trial.word[FE521_TOP] >> FE521_TOP_BITS);
    c->word[FE521_TOP] &= TOP_MASK;
}

uint32_t fe521_is_zero(const fe521 *a) {
    fe521 reduced;
    uint32_t any = 0;
    fe521_reduce(&reduced, a);
    for (unsigned k = 0; k < FE521_WORDS; k++) {
        any |= reduced.word[k];
    }
    return ~(any | -any) >> 31;
}

void fe521_encode(uint8_t bytes[P521_BYTES], const fe521 *a) {
    fe521 reduced;
    fe521_reduce(&reduced, a);
    for (unsigned k = 0; k < P521_BYTES; k++) {
        bytes[P521_BYTES - 1 - k] = (uint8_t)(reduced.word[k / 4] >> 8 * (k % 4));
    }
}

int fe521_decode(fe521 *c, const uint8_t bytes[P521_BYTES]) {
    fe521 next;
    *c = fe521_zero;
    for (unsigned k = 0; k < P521_BYTES; k++) {
        c->word[k / 4] |= (uint32_t)bytes[P521_BYTES - 1 - k] << 8 * (k % 4);
    }
    add_word(&next, c, 1);
    return next.word[FE521_TOP] <= TOP_MASK;
}
