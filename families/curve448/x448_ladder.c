/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The Montgomery ladder of RFC 7748, section 5, with its names. */
#include "x448_multiply.h"

enum { A24 = 39081 };

PKM4_OWN_FRAME void x448_multiply(x448_point *product, const uint32_t k[FE448_WORDS],
                                  const fe448 *u) {
    fe448 *x_2 = &product->x, *z_2 = &product->z, x_3 = *u, z_3, a, b, c, d;
    fe448_set(x_2, 1);
    fe448_set(z_2, 0);
    fe448_set(&z_3, 1);
    uint32_t swap = 0;
    for (int t = 447; t >= 0; t--) {
        uint32_t k_t = k[t >> 5] >> (t & 31) & 1;
        fe448_swap(x_2, &x_3, swap ^ k_t);
        fe448_swap(z_2, &z_3, swap ^ k_t);
        swap = k_t;

        fe448_add(&a, x_2, z_2);
        fe448_sub(&b, x_2, z_2);
        fe448_add(&c, &x_3, &z_3);
        fe448_sub(&d, &x_3, &z_3);
        fe448_mul(&d, &d, &a); /* DA */
        fe448_mul(&c, &c, &b); /* CB */
        fe448_sqr(&a, &a);     /* AA */
        fe448_sqr(&b, &b);     /* BB */

        fe448_add(&x_3, &d, &c);
        fe448_sqr(&x_3, &x_3);
        fe448_sub(&z_3, &d, &c);
        fe448_sqr(&z_3, &z_3);
        fe448_mul(&z_3, &z_3, u);

        fe448_mul(x_2, &a, &b);
        fe448_sub(&b, &a, &b); /* E */
        fe448_scale_add(z_2, &b, &a, A24);
        fe448_mul(z_2, z_2, &b);
    }
    /* The scalar is even, so the RFC's last swap is never made. */
}
