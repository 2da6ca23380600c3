/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Verification with half-size scalars (Antipa et al.; Pornin). For k = n / d mod L, the equation
 * times d is [d s]B - [d]R - [n]A = 0. With d s cut in two, that has four scalars of 223 bits, and
 * takes half the doublings.
 *
 * It is checked on the twisted curve. The isogeny's kernel is the four points of low order, which
 * makes the check the cofactored one; and its image has prime order, so d loses nothing. */
#include "ed448_equation.h"

#include <string.h>

#include "ed448_verify_tables.h"

enum { DIGITS = ED448_HALF_BITS + 1, POINT_MULTIPLES = 8 };

/* An addend whose parts are all z times too large. */
typedef struct {
    curve448_addend addend;
    fe448 z;
} scaled_addend;

/* Eight bits from `at` up, of the half of s that starts at bit `first`. */
static int byte_at(const ed448_scalar *s, unsigned first, unsigned at) {
    unsigned word = (first + at) / 32, shift = (first + at) % 32, left = ED448_HALF_BITS - at;
    uint32_t above = word + 1 < ED448_SCALAR_WORDS ? s->word[word + 1] : 0;
    uint32_t bits = s->word[word] >> shift | above << 1 << (31 - shift);
    return (int)(bits & ((1u << (left < 8 ? left : 8)) - 1));
}

/* Writes that half times a sign, in digits that are 0, or odd and below 2 `multiples` in size. */
static CURVE448_ONE_COPY void recode(int8_t digits[DIGITS], const ed448_scalar *s, unsigned first,
                                     int multiples, int sign) {
    memset(digits, 0, DIGITS);
    int carry = 0;
    for (unsigned at = 0; at < DIGITS;) {
        int window = byte_at(s, first, at) + carry;
        if (window & 1) {
            int digit = ((window + 2 * multiples) & (4 * multiples - 1)) - 2 * multiples;
            digits[at] = (int8_t)(sign * digit);
            carry = digit < 0;
            window = 4 * multiples;
        }
        at += (unsigned)__builtin_ctz((unsigned)window | 0x100);
    }
}

/* The isogeny: (x, y) -> (e / g, h / f) = (2xy / (y^2 - x^2), (y^2 + x^2) / (2 - y^2 - x^2)) */
static PKM4_OWN_FRAME void from_ed448(curve448_point *p, const ed448_point *affine) {
    fe448 *e = &p->e.low, *h = &p->h.low, f = {{2}}, g;
    p->x.top = p->y.top = p->z.top = p->e.top = p->h.top = 0;
    fe448_sqr(e, &affine->x);
    fe448_sqr(h, &affine->y);
    fe448_sub(&g, h, e);
    fe448_add(h, h, e);
    fe448_sub(&f, &f, h);
    fe448_mul(e, &affine->x, &affine->y);
    fe448_add(e, e, e);
    fe448_mul(&p->x.low, e, &f);
    fe448_mul(&p->y.low, &g, h);
    fe448_mul(&p->z.low, &f, &g);
}

/* Y + X, Y - X and 2 d' E H are the addend's parts times 2 Z. */
static PKM4_OWN_FRAME void to_addend(scaled_addend *out, const curve448_point *p) {
    static const fe448 zero = {{0}};
    curve448_addend *q = &out->addend;
    fe448_tighten(&out->z, &p->x);
    fe448_tighten(&q->sum, &p->y);
    fe448_sub(&q->difference, &q->sum, &out->z);
    fe448_add(&q->sum, &q->sum, &out->z);
    fe448_tighten(&q->product, &p->h);
    fe448_mul(&q->product, &q->product, &p->e.low);
    fe448_scale_add(&q->product, &q->product, &zero, 2 * CURVE448_MINUS_TWISTED_D);
    fe448_sub(&q->product, &zero, &q->product);
    fe448_tighten(&out->z, &p->z);
    fe448_add(&out->z, &out->z, &out->z);
}

static void add_signed(curve448_point *p, const curve448_addend *q, int sign) {
    (sign < 0 ? curve448_subtract : curve448_add)(p, q);
}

static void add_scaled(curve448_point *p, const scaled_addend *q, int sign) {
    curve448_scale_z(p, &q->z);
    add_signed(p, &q->addend, sign);
}

/* The odd multiples of a point's image. The last place holds twice the image until it is due. */
static PKM4_OWN_FRAME void tabulate(scaled_addend table[POINT_MULTIPLES], curve448_point *work,
                                    const ed448_point *affine) {
    scaled_addend *twice = &table[POINT_MULTIPLES - 1];
    from_ed448(work, affine);
    to_addend(&table[0], work);
    curve448_double(work);
    to_addend(twice, work);
#pragma GCC unroll 1
    for (unsigned k = 1; k < POINT_MULTIPLES; k++) {
        add_scaled(work, k == 1 ? &table[0] : twice, 1);
        to_addend(&table[k], work);
    }
}

/* Those of B's two halves, of R and of A. */
static PKM4_OWN_FRAME void find_digits(int8_t digits[4][DIGITS], const ed448_scalar *s,
                                       const ed448_scalar *k) {
    static const ed448_scalar zero = {{0}};
    ed448_scalar n, d;
    bool negative = ed448_split(&n, &d, k);
    recode(digits[2], &d, 0, POINT_MULTIPLES, -1);
    recode(digits[3], &n, 0, POINT_MULTIPLES, negative ? 1 : -1);
    ed448_scalar_mul_add(&d, &d, s, &zero);
    recode(digits[0], &d, 0, ED448_BASE_MULTIPLES, 1);
    recode(digits[1], &d, ED448_HALF_BITS, ED448_BASE_MULTIPLES, 1);
}

static unsigned place_of(int digit) {
    return (unsigned)(digit < 0 ? -digit : digit) / 2;
}

static PKM4_OWN_FRAME bool sum_is_neutral(int8_t digits[4][DIGITS], const ed448_point *r,
                                          const ed448_point *a) {
    scaled_addend tables[2][POINT_MULTIPLES];
    curve448_point sum;
    tabulate(tables[0], &sum, r);
    tabulate(tables[1], &sum, a);

    sum = (curve448_point){.y = {.low = {{1}}}, .z = {.low = {{1}}}};
    unsigned at = DIGITS - 1;
    while (!(digits[0][at] | digits[1][at] | digits[2][at] | digits[3][at])) {
        at--; /* not below 0, as the denominator has a digit */
    }
    for (;; at--) {
#pragma GCC unroll 2
        for (unsigned k = 0; k < 2; k++) {
            int of_base = digits[k][at], of_point = digits[2 + k][at];
            if (of_base) {
                add_signed(&sum, &ed448_base_multiples[k][place_of(of_base)], of_base);
            }
            if (of_point) {
                add_scaled(&sum, &tables[k][place_of(of_point)], of_point);
            }
        }
        if (at == 0) {
            break;
        }
        curve448_double(&sum);
    }
    /* The other point with x = 0 has order 2, so it is not in the image. */
    fe448_tighten(&sum.x.low, &sum.x);
    return fe448_is_zero(&sum.x.low);
}

bool ed448_equation_holds(const ed448_scalar *s, const ed448_point *r, const ed448_scalar *k,
                          const ed448_point *a) {
    int8_t digits[4][DIGITS];
    find_digits(digits, s, k);
    return sum_is_neutral(digits, r, a);
}
