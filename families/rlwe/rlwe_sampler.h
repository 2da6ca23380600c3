/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The discrete Gaussian. A folder links rlwe_knuth_yao.c or the constant-time rlwe_stages.c. */
#ifndef RLWE_SAMPLER_H
#define RLWE_SAMPLER_H

#include "rlwe_ring.h"

/* Bytes of buffers that either keeps on the stack, at most. */
#define RLWE_SAMPLER_STACK 320

/* Fills up to three polynomials from randombytes. Each coefficient is within a statistical distance
 * of 2^-90 of the true distribution, and has a magnitude of at most RLWE_TAIL.
 * Returns non-zero if randombytes did. */
int rlwe_sample(rlwe_poly *polys, unsigned count);

#endif
