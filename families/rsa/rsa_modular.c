/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "rsa_modular.h"

#include "pkm4_secrets.h"

#include <string.h>

/* A bit at a time, since a division's time depends on its operands. */
static uint32_t reciprocal(uint32_t top_word) {
    uint64_t rest = UINT64_C(1) << 31, divisor = (uint64_t)top_word + 1;
    uint32_t quotient = 0;
    for (unsigned bit = 0; bit < 31; bit++) {
        rest = 2 * rest - divisor;
        uint32_t too_far = pkm4_opaque((uint32_t)(rest >> 32) >> 31);
        rest += pkm4_product(too_far, top_word) + too_far;
        quotient = 2 * quotient + 1 - too_far;
    }
    return quotient;
}

void RSA(set_modulus)(modulus *m, const uint32_t *value) {
    unsigned n = m->words;
    uint32_t inverse = RSA(word_inverse)(value[0]);
    uint64_t carry = (pkm4_product(-inverse, value[0]) + 1) >> 32;
    for (unsigned k = 1; k < n; k++) {
        carry += pkm4_product(-inverse, value[k]);
        m->friendly[k - 1] = (uint32_t)carry;
        carry >>= 32;
    }
    m->friendly[n - 1] = (uint32_t)carry;
    for (unsigned k = 0; k < n; k++) {
        m->negated[k] = k ? ~value[k] : -value[0];
    }
    m->reciprocal = reciprocal(value[n - 1]);
}

/* r = r 2^bits + digit - q m, for up to 24 bits. The quotient q comes from the top 31 bits of r. It
 * is never too large and at most one too small, so r stays below 2 m. */
static void shift_in(uint32_t *r, uint32_t digit, unsigned bits, const modulus *m) {
    unsigned n = m->words;
    uint32_t high = r[n] << 30 | r[n - 1] >> 2;
    uint32_t q = (uint32_t)(pkm4_product(high, m->reciprocal) >> 32) >> (28 - bits);
    r[n] = (r[n] << bits) - q + RSA(combine)(r, UINT32_C(1) << bits, m->negated, q, n, digit);
}

void RSA(reduce)(uint32_t *r, const uint32_t *x, unsigned size, unsigned shift, const modulus *m) {
    unsigned n = m->words;
    memcpy(r, x + size - n, n * sizeof *r);
    r[n] = 0;
    for (unsigned left = 4 * (size - n + shift); left;) {
        uint32_t digit = 0;
        unsigned bits = 0;
        for (; bits < 24 && left; bits += 8) {
            unsigned at = --left - 4 * shift;
            digit = digit << 8 | (left < 4 * shift ? 0 : x[at / 4] >> 8 * (at % 4) & 0xFF);
        }
        shift_in(r, digit, bits, m);
    }
    /* r is at least m if adding the negated modulus reaches the top word. */
    uint64_t carry = 0;
    for (unsigned k = 0; k < n; k++) {
        carry = (carry + r[k] + m->negated[k]) >> 32;
    }
    RSA(combine)(r, 1, m->negated, pkm4_opaque((uint32_t)carry | r[n]), n, 0);
    r[n] = 0;
}
