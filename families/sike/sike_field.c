/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Conversions and inversions, on top of the field's kernels. */
#include "sike_field.h"

#include "safegcd.h"

void fp_from_integer(fp *c, const fp *integer) {
    fp_mul(c, integer, &sike_r_squared);
}

void fp_to_integer(fp *integer, const fp *a) {
    const fp one = {{1}};
    fp_mul(integer, a, &one);
    fp_reduce(integer, integer);
}

void fp2_from_word(fp2 *c, uint32_t integer) {
    *c = sike_zero;
    c->re.word[0] = integer;
    fp_from_integer(&c->re, &c->re);
}

void fp_invert(fp *c, const fp *a) {
    fp_to_integer(c, a);
    safegcd_invert(c->word, c->word, sike_p.word, SIKE_P_BITS);
    fp_from_integer(c, c);
}

/* The conjugate over the norm. */
void fp2_invert(fp2 *c, const fp2 *a) {
    fp norm, t;
    fp_sqr(&norm, &a->re);
    fp_sqr(&t, &a->im);
    fp_add(&norm, &norm, &t);
    fp_invert(&norm, &norm);
    fp_sub(&t, &sike_zero.re, &norm);
    fp_mul(&c->re, &a->re, &norm);
    fp_mul(&c->im, &a->im, &t);
}

void fp2_swap(fp2 *a, fp2 *b, uint32_t bit) {
    fp_swap(&a->re, &b->re, bit);
    fp_swap(&a->im, &b->im, bit);
}

static void decode_part(fp *c, const uint8_t *bytes, const uint8_t *end) {
    *c = sike_zero.re;
    for (unsigned k = 0; bytes != end; k++) {
        c->word[k / 4] |= (uint32_t)*bytes++ << 8 * (k % 4);
    }
    fp_from_integer(c, c);
}

static void encode_part(uint8_t *bytes, const uint8_t *end, const fp *a) {
    fp integer;
    fp_to_integer(&integer, a);
    for (unsigned k = 0; bytes != end; k++) {
        *bytes++ = (uint8_t)(integer.word[k / 4] >> 8 * (k % 4));
    }
}

void fp2_decode(fp2 *c, const uint8_t bytes[SIKE_FP2_BYTES]) {
    decode_part(&c->re, bytes, bytes + SIKE_FP_BYTES);
    decode_part(&c->im, bytes + SIKE_FP_BYTES, bytes + SIKE_FP2_BYTES);
}

void fp2_encode(uint8_t bytes[SIKE_FP2_BYTES], const fp2 *a) {
    encode_part(bytes, bytes + SIKE_FP_BYTES, &a->re);
    encode_part(bytes + SIKE_FP_BYTES, bytes + SIKE_FP2_BYTES, &a->im);
}
