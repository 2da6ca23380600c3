/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Secret kernels on the starting curve, whose bases are known in advance. SIKE is broken: this code
 * is a benchmark. */
#ifndef SIKE_START_H
#define SIKE_START_H

#include "sike_chain.h"

/* Of the points of order 2^eA and 3^eB. */
extern const sike_basis sike_basis2, sike_basis3;

/* The kernel that P + [k]Q generates. k is the low SIKE_EA or SIKE_SCALAR3_BITS bits of the scalar.
 */
void sike_start_kernel2(sike_kernel *kernel, const uint8_t *scalar);
void sike_start_kernel3(sike_kernel *kernel, const uint8_t *scalar);

#endif
