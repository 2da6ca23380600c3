/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "rsa_numbers.h"

#include "pkm4_secrets.h"
#include "rsa_kernels.h"

void RSA(decode)(uint32_t *x, const uint8_t *bytes, unsigned words) {
    for (; words--; bytes += 4) {
        x[words] = (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 |
                   bytes[3];
    }
}

void RSA(encode)(uint8_t *bytes, const uint32_t *x, unsigned words) {
    for (; words--; bytes += 4) {
        uint32_t word = x[words];
        for (unsigned k = 0; k < 4; k++) {
            bytes[k] = (uint8_t)(word >> (24 - 8 * k));
        }
    }
}

uint32_t RSA(subtract)(uint32_t *c, const uint32_t *a, const uint32_t *b, unsigned words) {
    uint32_t borrow = 0;
    for (unsigned k = 0; k < words; k++) {
        uint64_t difference = (uint64_t)a[k] - b[k] - borrow;
        c[k] = (uint32_t)difference;
        borrow = (uint32_t)(difference >> 63);
    }
    return pkm4_opaque(borrow);
}

void RSA(multiply_add)(uint32_t *c, const uint32_t *a, const uint32_t *b) {
    for (unsigned k = 0; k < HALF_WORDS; k++) {
        c[HALF_WORDS + k] = RSA(combine)(c + k, 1, a, b[k], HALF_WORDS, 0);
    }
}

/* An odd number is its own inverse to 3 bits, and each of Newton's steps doubles that. */
uint32_t RSA(word_inverse)(uint32_t odd) {
    uint32_t inverse = odd;
    for (unsigned k = 0; k < 4; k++) {
        inverse *= 2 - inverse * odd;
    }
    return inverse;
}

uint32_t RSA(differ)(const void *a, const void *b, size_t size) {
    const uint8_t *left = a, *right = b;
    uint32_t any = 0;
    while (size--) {
        any |= left[size] ^ right[size];
    }
    return pkm4_opaque(-any >> 31);
}
