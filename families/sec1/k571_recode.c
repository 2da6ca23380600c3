/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "k571_tau.h"
#include "pkm4_secrets.h"

enum { SCALAR_LIMBS = K571_BYTES / 8 };

/* sum += a b, as far as it has room. */
static void multiply_add(uint64_t *sum, unsigned room, const uint64_t *a, unsigned size,
                         const k571_limbs b) {
    for (unsigned i = 0; i < size; i++) {
        unsigned __int128 carry = 0;
        for (unsigned k = i; k < room; k++) {
            carry += (unsigned __int128)a[i] * (k - i < K571_LIMBS ? b[k - i] : 0) + sum[k];
            sum[k] = (uint64_t)carry;
            carry >>= 64;
        }
    }
}

/* Less the multiple of delta that is nearest in each part, and then plus delta if it is even. */
static void reduce(k571_limbs element[2], const uint8_t scalar[K571_BYTES]) {
    uint64_t k[SCALAR_LIMBS] = {0};
    for (unsigned at = 0; at < K571_BYTES; at++) {
        k[at / 8] |= (uint64_t)scalar[K571_BYTES - 1 - at] << 8 * (at % 8);
    }
    for (unsigned at = 0; at < K571_LIMBS; at++) {
        element[0][at] = k[at];
        element[1][at] = 0;
    }
    for (unsigned part = 0; part < 2; part++) {
        uint64_t wide[SCALAR_LIMBS + K571_LIMBS] = {[SCALAR_LIMBS - 1] = UINT64_C(1) << 63};
        multiply_add(wide, SCALAR_LIMBS + K571_LIMBS, k, SCALAR_LIMBS, k571_quotients[part][0]);
        for (unsigned to = 0; to < 2; to++) {
            multiply_add(element[to], K571_LIMBS, wide + SCALAR_LIMBS, K571_LIMBS,
                         k571_quotients[part][1 + to]);
        }
    }
    uint64_t is_even = pkm4_opaque(~element[0][0] & 1);
    for (unsigned to = 0; to < 2; to++) {
        multiply_add(element[to], K571_LIMBS, &is_even, 1, k571_delta[to]);
    }
}

/* out = (f a + g b + start) / 2^bits, which is exact. */
static void combine(k571_limbs out, int64_t f, const k571_limbs a, int64_t g, const k571_limbs b,
                    int64_t start, unsigned bits) {
    __int128 carry = start;
    for (unsigned k = 0; k < K571_LIMBS; k++) {
        carry += (__int128)f * a[k] + (__int128)g * b[k];
        out[k] = (uint64_t)carry;
        carry >>= 64;
    }
    for (unsigned k = 0; k < K571_LIMBS - 1; k++) {
        out[k] = out[k] >> bits | out[k + 1] << (64 - bits);
    }
    out[K571_LIMBS - 1] = (uint64_t)((int64_t)out[K571_LIMBS - 1] >> bits);
}

void k571_recode(int8_t *odd, const uint8_t scalar[K571_BYTES], const k571_window *window) {
    k571_limbs elements[2][2];
    unsigned bits = window->width - 1, places = K571_PLACES / bits;
    int64_t c = window->divider[0], d = window->divider[1];
    reduce(elements[0], scalar);
    for (unsigned place = 0; place < places; place++) {
        k571_limbs *old = elements[place % 2], *new = elements[1 - place % 2];
        int32_t number =
            (int32_t)((old[0][0] + old[1][0] * window->root) & ((2u << bits) - 1)) - (1 << bits);
        int32_t sign = (int32_t)pkm4_opaque((uint32_t)(number >> 31)), a = 0, b = 0;
        for (unsigned k = 0; k < 1u << (bits - 1); k++) {
            int32_t mask = (int32_t)((((uint32_t)(number ^ sign) >> 1) ^ k) - 1) >> 31;
            a |= window->digit[k][0] & mask;
            b |= window->digit[k][1] & mask;
        }
        a = (a ^ sign) - sign;
        b = (b ^ sign) - sign;
        odd[place] = (int8_t)number;
        combine(new[0], c, old[0], -2 * d, old[1], 2 * d * b - c * a, bits);
        combine(new[1], d, old[0], c - d, old[1], (d - c) * b - d * a, bits);
    }
    odd[places] = (int8_t)elements[places % 2][0][0];
}
