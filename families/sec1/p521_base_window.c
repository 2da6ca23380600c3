/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Multiples of the generator, with no table in flash. */
#include "p521_group.h"

void p521_multiply_base(p521_affine *product, const uint8_t scalar[P521_BYTES]) {
    p521_decode_peer(product, p521_generator);
    p521_multiply(product, scalar, product);
}
