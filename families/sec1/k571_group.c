/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "k571_group.h"

#include "ec_secret_key.h"

int k571_decode_point(k571_affine *point, const uint8_t bytes[K571_POINT_BYTES]) {
    fe571 left, right;
    if (bytes[0] != SEC1_UNCOMPRESSED || !fe571_decode(&point->x, bytes + 1) ||
        !fe571_decode(&point->y, bytes + 1 + K571_BYTES)) {
        return 0;
    }
    fe571_add(&left, &point->y, &point->x);
    fe571_mul(&left, &left, &point->y);
    fe571_sqr(&right, &point->x);
    fe571_mul(&right, &right, &point->x);
    fe571_add(&right, &right, &fe571_one);
    fe571_add(&left, &left, &right);
    return (int)fe571_is_zero(&left);
}

void k571_encode_point(uint8_t bytes[K571_POINT_BYTES], const k571_affine *point) {
    bytes[0] = SEC1_UNCOMPRESSED;
    fe571_encode(bytes + 1, &point->x);
    fe571_encode(bytes + 1 + K571_BYTES, &point->y);
}

/* With the slope s = x + y / x, the double is x' = s^2 + s, y' = x^2 + (s + 1) x'. Returns 0 if x
 * is zero, for then the double is at infinity. */
static int double_public_point(k571_affine *point) {
    fe571 slope;
    if (fe571_is_zero(&point->x)) {
        return 0;
    }
    fe571_invert(&slope, &point->x);
    fe571_mul(&slope, &slope, &point->y);
    fe571_add(&slope, &slope, &point->x);
    fe571_sqr(&point->y, &point->x);
    fe571_sqr(&point->x, &slope);
    fe571_add(&point->x, &point->x, &slope);
    fe571_add(&slope, &slope, &fe571_one);
    fe571_mul(&slope, &slope, &point->x);
    fe571_add(&point->y, &point->y, &slope);
    return 1;
}

int k571_decode_peer(k571_affine *point, const uint8_t bytes[K571_POINT_BYTES]) {
    return k571_decode_point(point, bytes) && double_public_point(point) &&
           double_public_point(point);
}
