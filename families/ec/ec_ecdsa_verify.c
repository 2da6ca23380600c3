/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* ECDSA's verification (FIPS 186-5, 6.4.2). Everything is public, and the time depends on it. */
#include "ec_ecdsa.h"

#include <string.h>

#include "ec_naf.h"

#ifdef HAS_ODD_MULTIPLES
#include "ec_odd_multiples.h"
#else
enum { BASE_MULTIPLES = KEY_MULTIPLES };
#endif

enum { DIGITS = ORDER_BITS + 1 };

/* u1 G + u2 Q, as signed odd multiples of each. */
typedef struct {
    const affine_point *table[2];
    int8_t digits[2 * DIGITS];
} terms;

/* Where the points are equal or opposite, the addition leaves z = 0, and x = 0 if they are equal.
 * Every later step keeps z = 0. Returns whether the sum is infinite, if it is to be careful. */
static PKM4_OWN_FRAME bool add(jacobian_point *sum, bool is_infinite, const affine_point *table,
                               int digit, bool is_careful) {
    const affine_point *point = &table[naf_place(digit)];
    affine_point negative;
    fe ratio;
    bool doubles = false;
    if (digit < 0) {
        negative.x = point->x;
        fe_combine(&negative.y, 0, &point->y, 1, &point->y);
        point = &negative;
    }
    if (!is_infinite) {
        CURVE(add)(sum, point, &ratio);
        if (!is_careful || !CURVE(is_zero)(&ratio)) {
            return false;
        }
        if (!(doubles = CURVE(is_zero)(&sum->x))) {
            return true;
        }
    }
    CURVE(to_jacobian)(sum, point);
    if (doubles) {
        double_public(sum);
    }
    return false;
}

/* Returns whether the sum is a finite point. Without care, it may wrongly say that it is not. */
static PKM4_OWN_FRAME bool add_up(jacobian_point *sum, const terms *t, bool is_careful) {
    bool is_infinite = true;
    for (const int8_t *digit = t->digits + DIGITS; digit-- != t->digits;) {
        if (!is_infinite) {
            double_public(sum);
        }
        if (digit[0]) {
            is_infinite = add(sum, is_infinite, t->table[0], digit[0], is_careful);
        }
        if (digit[DIGITS]) {
            is_infinite = add(sum, is_infinite, t->table[1], digit[DIGITS], is_careful);
        }
    }
    return !is_infinite && !CURVE(is_zero)(&sum->z);
}

static PKM4_OWN_FRAME void find_digits(terms *t, const uint8_t *signature, const uint8_t *digest,
                                       size_t digest_size) {
    uint8_t e[FE_BYTES];
    scalar inverse, u;
    CURVE(scalar_inverse)(&inverse, signature + FE_BYTES);
    CURVE(leftmost_bits)(e, digest, digest_size);
#pragma GCC unroll 1
    for (unsigned k = 0; k < 2; k++) {
        CURVE(scalar_of)(&u, k ? signature : e);
        scalar_mul_add(&u, &u, &inverse, NULL);
        scalar_naf(t->digits + k * DIGITS, &u, 0, ORDER_BITS, k ? KEY_MULTIPLES : BASE_MULTIPLES,
                   1);
    }
}

/* Whether x / z^2 is r modulo the order. That is below p, so it may also be r + n. */
static PKM4_OWN_FRAME bool x_is(const jacobian_point *sum, uint8_t r[FE_BYTES]) {
    for (unsigned carry = 0; !carry;) {
        fe x;
        if (!CURVE(decode)(&x, r)) {
            break;
        }
        fe_mul(&x, &x, &sum->z);
        fe_mul(&x, &x, &sum->z);
        fe_sub(&x, &x, &sum->x);
        if (CURVE(is_zero)(&x)) {
            return true;
        }
#pragma GCC unroll 1
        for (unsigned k = FE_BYTES; k--; carry >>= 8) {
            r[k] = (uint8_t)(carry += r[k] + order_bytes[k]);
        }
    }
    return false;
}

int CURVE(verify_digest)(const uint8_t signature[2 * FE_BYTES], const uint8_t *digest,
                         size_t digest_size, const uint8_t public_key[POINT_BYTES]) {
    uint8_t copy[2 * FE_BYTES]; /* so that what is used is what was checked */
    affine_point point, of_key[KEY_MULTIPLES];
    memcpy(copy, signature, sizeof copy);
    if (!CURVE(is_in_range)(copy) || !CURVE(is_in_range)(copy + FE_BYTES) ||
        !CURVE(decode_peer)(&point, public_key)) {
        return -1;
    }
    terms t;
    CURVE(odd_multiples)(of_key, KEY_MULTIPLES, &point);
    t.table[1] = of_key;
#ifdef HAS_ODD_MULTIPLES
    t.table[0] = CURVE(base_multiples);
#else
    affine_point of_base[BASE_MULTIPLES];
    CURVE(generator)(&point);
    CURVE(odd_multiples)(of_base, BASE_MULTIPLES, &point);
    t.table[0] = of_base;
#endif
    find_digits(&t, copy, digest, digest_size);
    jacobian_point sum;
    return (add_up(&sum, &t, false) || add_up(&sum, &t, true)) && x_is(&sum, copy) ? 0 : -1;
}
