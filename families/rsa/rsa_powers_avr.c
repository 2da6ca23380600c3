/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The powers, on the kernels of rsa_avr.h. */
#include "rsa_avr.h"
#include "rsa_modular.h"

#include <string.h>

/* Puts the modulus itself in the row of its friendly form, which the AVR does not use. Returns its
 * negated inverse. */
static uint8_t prepare(const modulus *m) {
    memset(m->friendly, 0, 4 * m->words);
    RSA(subtract)(m->friendly, m->friendly, m->negated, m->words);
    return (uint8_t)RSA(word_inverse)(m->negated[0]);
}

static void set_to_one(uint32_t x[HALF_WORDS]) {
    memset(x, 0, HALF_BYTES);
    x[0] = 1;
}

/* Fixed windows. Entry k of the table is x^k R. Each reduction writes a word too many. */
void RSA(power)(uint32_t *r, const uint32_t *x, unsigned size, const uint32_t *exponent,
                const modulus *m) {
    uint32_t table[WINDOW_ENTRIES][HALF_WORDS], factor[HALF_WORDS], sum[HALF_WORDS];
    uint8_t inverse = prepare(m), t[BYTES];
    set_to_one(factor);
    RSA(reduce)(*table, factor, HALF_WORDS, HALF_WORDS, m);
    RSA(reduce)(*table + HALF_WORDS, x, size, HALF_WORDS, m);
    for (unsigned k = 2; k < WINDOW_ENTRIES; k++) {
        memcpy(table[k], table[k % 2 ? k - 1 : k / 2], HALF_BYTES);
        RSA(half_product)(table[k], t, m->friendly, inverse, table[k % 2 ? 1 : k]);
    }
    const uint8_t *digits = (const uint8_t *)exponent;
    RSA(choose)(sum, table, digits[HALF_BYTES - 1] >> WINDOW_BITS);
    for (unsigned k = 2 * HALF_BYTES - 1; k--;) {
        uint8_t pair = digits[k / 2];
        RSA(choose)(factor, table, k % 2 ? pair >> WINDOW_BITS : pair % WINDOW_ENTRIES);
        for (unsigned step = 0; step <= WINDOW_BITS; step++) {
            RSA(half_product)(sum, t, m->friendly, inverse, step < WINDOW_BITS ? sum : factor);
        }
    }
    set_to_one(factor);
    RSA(half_product)(sum, t, m->friendly, inverse, factor);
    RSA(reduce)(r, sum, HALF_WORDS, 0, m);
    RSA(workspace_clear)();
}

int RSA(fails_to_base_two)(const uint32_t *p, const modulus *m) {
    (void)p, (void)m;
    return 0;
}

/* The last factor is x itself, which takes R out again. */
void RSA(public_power)(uint32_t *x, const modulus *m) {
    uint32_t power[WORDS + 1];
    uint8_t inverse = prepare(m), t[2 * BYTES];
    RSA(reduce)(power, x, WORDS, WORDS, m);
    for (unsigned step = 0; step <= 16; step++) {
        RSA(whole_product)(power, t, m->friendly, inverse, step < 16 ? power : x);
    }
    RSA(reduce)(x, power, WORDS, 0, m);
    RSA(workspace_clear)();
}
