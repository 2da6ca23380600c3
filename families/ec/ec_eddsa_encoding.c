/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Points as bytes: RFC 8032, sections 3.1, 5.1.3 and 5.2.3. */
#include <string.h>

#include "ec_eddsa_group.h"

/* Leaves both coordinates reduced. */
static PKM4_OWN_FRAME void encode_affine(uint8_t bytes[POINT_BYTES], fe *x, fe *y) {
    fe_reduce(x, x);
    fe_reduce(y, y);
    pkm4_encode(bytes, POINT_BYTES - 1, y->word, PKM4_LOWEST_FIRST);
    uint32_t last = (int)FE_BYTES < POINT_BYTES ? 0 : y->word[FE_WORDS - 1] >> 24;
    bytes[POINT_BYTES - 1] = (uint8_t)(last | x->word[0] << 7);
}

void EDDSA(point_encode)(uint8_t bytes[POINT_BYTES], const projective_point *p) {
    fe x, y;
    fe_invert(&y, &p->z);
    fe_mul(&x, &y, &p->x);
    fe_mul(&y, &y, &p->y);
    encode_affine(bytes, &x, &y);
}

bool EDDSA(point_decode)(projective_point *p, const uint8_t bytes[POINT_BYTES]) {
    static const fe d = {EDWARDS_D};
    fe u, v; /* x^2 = (y^2 - 1) / (d y^2 - a) */
    pkm4_decode(p->y.word, FE_WORDS, bytes, FE_BYTES, PKM4_LOWEST_FIRST);
    p->y.word[FE_WORDS - 1] &= UINT32_MAX >> (32 * FE_WORDS - PRIME_BITS);
    fe_set(&p->z, 1);
    fe_sqr(&u, &p->y);
    fe_mul(&v, &u, &d);
    (EDWARDS_A == 1 ? fe_sub : fe_add)(&v, &v, &p->z);
    fe_sub(&u, &u, &p->z);
    FIELD(root_of_ratio)(&p->x, &u, &v);
    fe_mul(&v, &v, &p->x);
    fe_mul(&v, &v, &p->x);
    fe_sub(&v, &v, &u);
    if (!fe_is_zero(&v)) {
        return false;
    }

    uint8_t again[POINT_BYTES];
    fe_reduce(&p->x, &p->x);
    if ((p->x.word[0] & 1) != bytes[POINT_BYTES - 1] >> 7) {
        fe_sub(&p->x, &v, &p->x);
    }
    encode_affine(again, &p->x, &p->y);
    return memcmp(again, bytes, POINT_BYTES) == 0;
}
