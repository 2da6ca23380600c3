/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Constant-time modular inversion by the division steps of Bernstein and Yang. The size is an
 * argument, so that schemes with different fields can share one copy. */
#ifndef SAFEGCD_H
#define SAFEGCD_H

#include <stdint.h>

#if __has_include("pkm4_small.h") /* such a folder has a smaller copy, under a name of its own */
#include "pkm4_small.h"
#define safegcd_invert safegcd_invert_small
#endif

/* inverse = 1 / x mod modulus, or 0 if x is 0. Each has ceil(bits / 32) words, lowest first.
 * Requires: modulus is an odd prime below 2^bits, and x < modulus. inverse may equal x.
 * Ensures:  inverse < modulus.
 * Secret:   x and inverse. Values that depend on them stay on the stack, for the caller to wipe. */
void safegcd_invert(uint32_t *inverse, const uint32_t *x, const uint32_t *modulus, unsigned bits);

#endif
