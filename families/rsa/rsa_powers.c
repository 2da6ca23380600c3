/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The powers, on the kernels of rsa_kernels.h. */
#include "rsa_modular.h"

#include <string.h>

/* Fixed windows. Entry k of the table is x^k R. */
void RSA(power)(uint32_t *r, const uint32_t *x, unsigned size, const uint32_t *exponent,
                const modulus *m) {
    enum { LAZY = HALF_WORDS + 1, PER_WORD = 32 / WINDOW_BITS };
    uint32_t table[WINDOW_ENTRIES][LAZY], factor[LAZY] = {1}, sum[LAZY];
    RSA(reduce)(table[0], factor, HALF_WORDS, HALF_WORDS + 2, m);
    RSA(reduce)(table[1], x, size, HALF_WORDS + 2, m);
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

/* The last factor is x itself, which takes R out again. */
void RSA(public_power)(uint32_t *x, const modulus *m) {
    uint32_t power[WORDS + 1];
    RSA(reduce)(power, x, WORDS, WORDS + 2, m);
    RSA(whole_step)(power, x, m->friendly, 16);
    RSA(reduce)(x, power, WORDS + 1, 0, m);
}
