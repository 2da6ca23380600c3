/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#ifndef RLWE_REDUCE_H
#define RLWE_REDUCE_H

#include "pkm4_secrets.h"
#include "rlwe_params.h"

#include <stdint.h>

enum { N = RLWE_N, Q = RLWE_Q, BITS = RLWE_COEFFICIENT_BITS };

/* x mod q in [0, q), for |x| < 2^16 q. A division's time would depend on x. */
static inline int16_t reduce(int32_t x) {
    uint32_t positive = (uint32_t)(x + ((int32_t)Q << 16)); /* below q 2^17, and so below 2^31 */
    uint32_t quotient =
        (uint32_t)(pkm4_product(positive, RLWE_RECIPROCAL) >> RLWE_RECIPROCAL_SHIFT);
    return (int16_t)(positive - quotient * Q);
}

#endif
