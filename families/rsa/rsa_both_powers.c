/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The two halves of a private operation, one after the other. */
#include "rsa_modular.h"

void RSA(both_powers)(uint32_t *a, uint32_t *b, const uint32_t *x, const uint32_t *p,
                      const uint32_t *q, modulus *m) {
    RSA(set_modulus)(m, q);
    RSA(power)(b, x, WORDS, b, m);
    RSA(set_modulus)(m, p);
    RSA(power)(a, x, WORDS, a, m);
}
