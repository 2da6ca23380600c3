/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The powers, on the kernels of rsa_kernels.h. */
#include "rsa_modular.h"

#include "pkm4_secrets.h"

#include <string.h>

enum { LAZY = HALF_WORDS + 1 };

/* r = x R mod m, as a lazy number. Each turn takes the top four words off x R, and adds them three
 * places further down, times W^(n + 3) mod m. The highest of the next four is at most the count of
 * turns.
 */
static PKM4_OWN_FRAME void to_montgomery(uint32_t *r, const uint32_t *x, unsigned size,
                                         const modulus *m) {
    unsigned n = m->words, at = 0;
    while (at + 1 < size) {
        at += 3;
    }
    uint32_t t[at + n + 4], fold[n + 4], top[4];
    memset(t, 0, sizeof t);
    memcpy(t + n + 2, x, size * sizeof *x);
    RSA(reduce)(fold, m->negated, n, 3, m);
    fold[n + 1] = fold[n + 2] = fold[n + 3] = 0;
    for (; at; at -= 3) {
        for (unsigned k = 0; k < 4; k++) {
            top[k] = t[at + n + k];
        }
        t[at + n] = 0;
        RSA(add_product)(t + at - 3, top, fold, n + 4);
    }
    RSA(reduce)(fold, t + 1, n + 3, 0, m);
    r[0] = t[0];
    memcpy(r + 1, fold, n * sizeof *r);
}

/* Fixed windows. Entry k of the table is x^k R. */
void RSA(power)(uint32_t *r, const uint32_t *x, unsigned size, const uint32_t *exponent,
                const modulus *m) {
    enum { PER_WORD = 32 / WINDOW_BITS };
    uint32_t table[WINDOW_ENTRIES][LAZY], factor[LAZY] = {1}, sum[LAZY];
    to_montgomery(table[0], factor, 1, m);
    to_montgomery(table[1], x, size, m);
    for (unsigned k = 2; k < WINDOW_ENTRIES; k++) {
        memcpy(table[k], table[k - 1], sizeof *table);
        RSA(half_step)(table[k], table[1], m->friendly, 0);
    }
    for (unsigned k = PER_WORD * HALF_WORDS; k--;) {
        uint32_t digit =
            exponent[k / PER_WORD] >> k % PER_WORD * WINDOW_BITS & (WINDOW_ENTRIES - 1);
        if (k == PER_WORD * HALF_WORDS - 1) {
            RSA(look_up)(sum, *table, digit);
        } else {
            RSA(look_up)(factor, *table, digit);
            RSA(half_step)(sum, factor, m->friendly, WINDOW_BITS);
        }
    }
    memset(factor, 0, sizeof factor);
    factor[0] = 1;
    RSA(half_step)(sum, factor, m->friendly, 0);
    RSA(reduce)(r, sum, LAZY, 0, m);
}

/* R is a power of two, and so is each window's factor, which therefore needs no table. The sum is
 * 2^(e + EXTRA) R for the bits e so far. Eight squarings give it 255 EXTRA too many, which stand in
 * for most of the R that the factor would otherwise have to bring. */
int RSA(fails_to_base_two)(const uint32_t *p, const modulus *m) {
    enum { R_BITS = 32 * (HALF_WORDS + 2), EXTRA = R_BITS / 255 };
    uint32_t start[LAZY], sum[LAZY], factor[LAZY] = {1 << EXTRA};
    to_montgomery(start, factor, 1, m);
    memcpy(sum, start, sizeof sum);
    for (unsigned k = HALF_BYTES; k--;) {
        uint32_t shift = (p[k / 4] >> k % 4 * 8 & 0xFF) - (k == 0) + R_BITS % 255;
        for (unsigned word = 0; word < 16; word++) {
            factor[word] = (uint32_t)(word == shift / 32) << shift % 32;
        }
        RSA(half_step)(sum, factor, m->friendly, 8);
    }
    RSA(reduce)(factor, sum, LAZY, 0, m);
    RSA(reduce)(sum, start, LAZY, 0, m);
    return (int)RSA(differ)(factor, sum, sizeof sum);
}

/* The last factor is x itself, which takes R out again. */
void RSA(public_power)(uint32_t *x, const modulus *m) {
    uint32_t power[WORDS + 1];
    to_montgomery(power, x, WORDS, m);
    RSA(whole_step)(power, x, m->friendly, 16);
    RSA(reduce)(x, power, WORDS + 1, 0, m);
}
