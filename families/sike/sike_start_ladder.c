/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The kernels on the starting curve, by the ladder that serves any curve. */
#include "sike_start.h"

#include "pkm4_secrets.h"

static PKM4_OWN_FRAME void by_ladder(sike_kernel *kernel, const sike_basis *basis,
                                     const uint8_t *scalar, unsigned bits) {
    sike_curve curve;
    sike_curve_start(&curve);
    sike_combination(kernel->multiples, basis, scalar, bits, &curve);
    kernel->count = 1;
}

void sike_start_kernel2(sike_kernel *kernel, const uint8_t *scalar) {
    by_ladder(kernel, &sike_basis2, scalar, SIKE_EA);
}

void sike_start_kernel3(sike_kernel *kernel, const uint8_t *scalar) {
    by_ladder(kernel, &sike_basis3, scalar, SIKE_SCALAR3_BITS);
}
