/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Secret scalars as SEC 1 has them: big-endian numbers from 1 to the order less 1. */
#ifndef EC_SECRET_KEY_H
#define EC_SECRET_KEY_H

#include <stddef.h>
#include <stdint.h>

#include "crypto_declassify.h"
#include "randombytes.h"

#define SEC1_UNCOMPRESSED 0x04 /* the first byte of a public key */

/* The verdict is public, and nothing else about the scalar is. */
static inline int sec1_scalar_is_valid(const uint8_t *secret, const uint8_t *order, size_t size) {
    uint32_t borrow = 0, any = 0;
    while (size--) {
        borrow = ((uint32_t)secret[size] - order[size] - borrow) >> 31;
        any |= secret[size];
    }
    uint32_t is_valid = borrow & -any >> 31;
    crypto_declassify(&is_valid, sizeof is_valid);
    return (int)is_valid;
}

/* Draws numbers as long as the order until one is valid, so the result is uniform. Returns 0, or -1
 * if randombytes fails or is stuck: a sound one is refused 128 times with a chance of 2^-128. */
static inline int sec1_draw_scalar(uint8_t *secret, const uint8_t *order, size_t size) {
    uint8_t mask = 0;
    while (mask < order[0]) {
        mask = (uint8_t)(2 * mask + 1);
    }
    for (unsigned tries = 0; tries < 128 && randombytes(secret, size) == 0; tries++) {
        secret[0] &= mask;
        if (sec1_scalar_is_valid(secret, order, size)) {
            return 0;
        }
    }
    return -1;
}

#endif
