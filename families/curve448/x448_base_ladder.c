/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "x448_multiply.h"

void x448_multiply_base(x448_point *product, const uint32_t k[FE448_WORDS]) {
    fe448 u;
    fe448_set(&u, 5);
    x448_multiply(product, k, &u);
}
