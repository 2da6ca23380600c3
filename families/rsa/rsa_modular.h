/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Arithmetic modulo an odd number whose top bit is set. No branch, address or division depends on
 * the modulus or on any other number. */
#ifndef RSA_MODULAR_H
#define RSA_MODULAR_H

#include "rsa_kernels.h"

/* The caller gives the room for both rows. */
typedef struct {
    unsigned words;
    uint32_t *negated;   /* 2^(32 words) - m */
    uint32_t *friendly;  /* the f of rsa_kernels.h */
    uint32_t reciprocal; /* 2^62 over one more than m's top word */
} modulus;

#define MODULUS(name, size)        \
    uint32_t name##_rows[2][size]; \
    modulus name = {size, name##_rows[0], name##_rows[1], 0}

void RSA(set_modulus)(modulus *m, const uint32_t *value);

/* r = x 2^(32 shift) mod m, as a lazy number that is below m. x has `size` words, which are at
 * least the modulus's, and must not overlap r. */
void RSA(reduce)(uint32_t *r, const uint32_t *x, unsigned size, unsigned shift, const modulus *m);

/* r = x^exponent mod m, likewise. The modulus and the exponent have HALF_WORDS. r may be x or the
 * exponent. */
void RSA(power)(uint32_t *r, const uint32_t *x, unsigned size, const uint32_t *exponent,
                const modulus *m);

/* a = x^a mod p and b = x^b mod q, likewise, for an x of WORDS. It leaves m set to p. */
void RSA(both_powers)(uint32_t *a, uint32_t *b, const uint32_t *x, const uint32_t *p,
                      const uint32_t *q, modulus *m);

/* 1 if 2^(p - 1) is not 1 modulo p, to which m is set, so that p is composite. It is only a short
 * cut, and is always 0 on processors that have no quicker way to that power than RSA(power). */
int RSA(fails_to_base_two)(const uint32_t *p, const modulus *m);

/* x = x^65537 mod m. The modulus has WORDS, and x is a lazy number below 2^(32 WORDS). */
void RSA(public_power)(uint32_t *x, const modulus *m);

#endif
