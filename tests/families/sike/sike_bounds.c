/* The field's kernels, with the bounds of sike_field.h tracked and enforced. The values are those
 * of the portable kernels, which leave the top byte of an element free to hold its bound. A bound
 * is the worst case for all inputs, and no branch depends on one, so a single run checks them all.
 * OPERAND, RESULT and SUBTRAHEND are the generator's bounds, from the command line. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api.h"
#include "randombytes.h"
#include "sike_field.h"

void portable_mul(fp *c, const fp *a, const fp *b);
void portable_add(fp *c, const fp *a, const fp *b);
void portable_sub(fp *c, const fp *a, const fp *b);
void portable_swap(fp *a, fp *b, uint32_t bit);

enum { TOP = SIKE_WORDS - 1, TAG_SHIFT = 24, RADIX = 1000 /* R / p at the least */ };

static void require(int holds, const char *what, unsigned bound) {
    if (!holds) {
        fprintf(stderr, "%s may reach %up\n", what, bound);
        exit(1);
    }
}

static fp value(const fp *a) {
    fp plain = *a;
    plain.word[TOP] &= (1u << TAG_SHIFT) - 1;
    return plain;
}

/* With no tag it is a constant below p, or an integer on its way into Montgomery form. */
static unsigned bound(const fp *a) {
    return a->word[TOP] >> TAG_SHIFT ? a->word[TOP] >> TAG_SHIFT : 1;
}

static void tag(fp *c, unsigned new_bound) {
    require(new_bound < 256, "a sum", new_bound);
    *c = value(c);
    c->word[TOP] |= new_bound << TAG_SHIFT;
}

static void apply(void (*kernel)(fp *, const fp *, const fp *), fp *c, const fp *a, const fp *b,
                  unsigned new_bound) {
    fp x = value(a), y = value(b);
    kernel(c, &x, &y);
    tag(c, new_bound);
}

static void operand(const fp *a) {
    require(bound(a) <= OPERAND, "an operand of a product", bound(a));
}

void fp_mul(fp *c, const fp *a, const fp *b) {
    require(bound(a) * bound(b) <= RADIX, "a product over p", bound(a) * bound(b));
    apply(portable_mul, c, a, b, RESULT);
}

void fp_sqr(fp *c, const fp *a) {
    operand(a);
    fp_mul(c, a, a);
}

void fp_add(fp *c, const fp *a, const fp *b) {
    apply(portable_add, c, a, b, bound(a) + bound(b));
}

void fp_sub(fp *c, const fp *a, const fp *b) {
    require(bound(b) <= SUBTRAHEND, "a subtrahend", bound(b));
    apply(portable_sub, c, a, b, bound(a) + SUBTRAHEND);
}

void fp_reduce(fp *c, const fp *a) {
    require(bound(a) <= 2, "the input of fp_reduce", bound(a));
    *c = value(a);
}

void fp_swap(fp *a, fp *b, uint32_t bit) {
    unsigned larger = bound(a) > bound(b) ? bound(a) : bound(b);
    portable_swap(a, b, bit);
    tag(a, larger);
    tag(b, larger);
}

void fp2_add(fp2 *c, const fp2 *a, const fp2 *b) {
    fp_add(&c->re, &a->re, &b->re);
    fp_add(&c->im, &a->im, &b->im);
}

void fp2_sub(fp2 *c, const fp2 *a, const fp2 *b) {
    fp_sub(&c->re, &a->re, &b->re);
    fp_sub(&c->im, &a->im, &b->im);
}

void fp2_add_sub(fp2 *sum, fp2 *difference, const fp2 *a, const fp2 *b) {
    fp2 x = *a, y = *b;
    fp2_add(sum, &x, &y);
    fp2_sub(difference, &x, &y);
}

void fp2_mul(fp2 *c, const fp2 *a, const fp2 *b) {
    operand(&a->re), operand(&a->im), operand(&b->re), operand(&b->im);
    fp t[4];
    fp_mul(&t[0], &a->re, &b->re);
    fp_mul(&t[1], &a->im, &b->im);
    fp_mul(&t[2], &a->re, &b->im);
    fp_mul(&t[3], &a->im, &b->re);
    apply(portable_sub, &c->re, &t[0], &t[1], RESULT);
    apply(portable_add, &c->im, &t[2], &t[3], RESULT);
}

void fp2_sqr(fp2 *c, const fp2 *a) {
    fp2_mul(c, a, a);
}

void fp2_prepare(fp2_factor *factor, const fp2 *b) {
    factor->part[0] = b->re;
    factor->part[1] = b->im;
}

void fp2_mul_by(fp2 *c, const fp2 *a, const fp2_factor *factor) {
    fp2_mul(c, a, &(fp2){factor->part[0], factor->part[1]});
}

int randombytes(uint8_t *out, size_t size) {
    for (size_t k = 0; k < size; k++) {
        out[k] = (uint8_t)rand();
    }
    return 0;
}

int main(void) {
    uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], ct[CRYPTO_CIPHERTEXTBYTES];
    uint8_t sent[CRYPTO_BYTES], received[CRYPTO_BYTES];
    crypto_kem_keypair(pk, sk);
    crypto_kem_enc(ct, sent, pk);
    crypto_kem_dec(received, ct, sk);
    puts(memcmp(sent, received, CRYPTO_BYTES) ? "the secrets differ" : "the secrets agree");
    return 0;
}
