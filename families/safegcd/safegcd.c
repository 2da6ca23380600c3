/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Division steps take (f, g) from (modulus, x) to (+-1, 0), while d x = f and e x = g hold modulo
 * the modulus. The matrix of each thirty steps is applied to the whole numbers.
 *
 * A number is a row of 30-bit limbs, lowest first; the last is signed and holds all that is left.
 * Right shifts of negative numbers are taken to be arithmetic. */
#include "safegcd.h"

#include "safegcd_steps.h"

enum { LIMB_BITS = 30 };
#define LIMB_MASK ((INT32_C(1) << LIMB_BITS) - 1)

/* The numbers are interleaved, so that one pointer reaches them all. */
typedef struct {
    int32_t f, g, d, e, modulus;
} limb;

/* All ones if x is negative. The compiler must not learn that there are only two cases. */
static int32_t sign_mask(int32_t x) {
    return (int32_t)pkm4_opaque((uint32_t)(x >> 31));
}

static int64_t product(int32_t a, int32_t b) {
    return (int64_t)a * b;
}

static void update_f_and_g(limb *n, limb *top, matrix m) {
    int64_t f = product(m.u, n->f) + product(m.v, n->g);
    int64_t g = product(m.q, n->f) + product(m.r, n->g);
    for (; n != top; n++) {
        f = (f >> LIMB_BITS) + product(m.u, n[1].f) + product(m.v, n[1].g);
        g = (g >> LIMB_BITS) + product(m.q, n[1].f) + product(m.r, n[1].g);
        n->f = (int32_t)f & LIMB_MASK;
        n->g = (int32_t)g & LIMB_MASK;
    }
    top->f = (int32_t)(f >> LIMB_BITS);
    top->g = (int32_t)(g >> LIMB_BITS);
}

/* Keeps d and e in (-2 modulus, modulus). Adding the modulus to a negative one brings it within
 * +-modulus, and so its row within +-2^30 modulus; fewer than 2^30 moduli are then taken away to
 * make that divisible by 2^30. */
static void update_d_and_e(limb *n, limb *top, matrix m, uint32_t modulus_inverse) {
    int32_t d_negative = sign_mask(top->d), e_negative = sign_mask(top->e);
    int32_t d_moduli = (m.u & d_negative) + (m.v & e_negative);
    int32_t e_moduli = (m.q & d_negative) + (m.r & e_negative);
    int64_t d = product(m.u, n->d) + product(m.v, n->e);
    int64_t e = product(m.q, n->d) + product(m.r, n->e);
    d_moduli -= (int32_t)((modulus_inverse * (uint32_t)d + (uint32_t)d_moduli) & LIMB_MASK);
    e_moduli -= (int32_t)((modulus_inverse * (uint32_t)e + (uint32_t)e_moduli) & LIMB_MASK);
    d += product(d_moduli, n->modulus);
    e += product(e_moduli, n->modulus);
    for (; n != top; n++) {
        d = (d >> LIMB_BITS) + product(m.u, n[1].d) + product(m.v, n[1].e) +
            product(d_moduli, n[1].modulus);
        e = (e >> LIMB_BITS) + product(m.q, n[1].d) + product(m.r, n[1].e) +
            product(e_moduli, n[1].modulus);
        n->d = (int32_t)d & LIMB_MASK;
        n->e = (int32_t)e & LIMB_MASK;
    }
    top->d = (int32_t)(d >> LIMB_BITS);
    top->e = (int32_t)(e >> LIMB_BITS);
}

/* Adds the modulus to d if d is negative, and then negates it if the mask is set. */
static void lift_d(limb *n, const limb *top, int32_t negate) {
    int32_t negative = sign_mask(top->d), carry = 0;
    for (; n <= top; n++) {
        carry += ((n->d + (n->modulus & negative)) ^ negate) - negate;
        n->d = n == top ? carry : carry & LIMB_MASK;
        carry >>= LIMB_BITS;
    }
}

static int32_t limb_of(const uint32_t *words, unsigned count, unsigned index) {
    unsigned at = index * LIMB_BITS / 32, shift = index * LIMB_BITS % 32;
    uint32_t low = at < count ? words[at] : 0, high = at + 1 < count ? words[at + 1] : 0;
    return (int32_t)((low >> shift | high << 1 << (31 - shift)) & LIMB_MASK);
}

void safegcd_invert(uint32_t *inverse, const uint32_t *x, const uint32_t *modulus, unsigned bits) {
    unsigned words = (bits + 31) / 32, limbs = bits / LIMB_BITS + 1;
    limb n[limbs], *top = &n[limbs - 1];
    for (unsigned k = 0; k < limbs; k++) {
        n[k].f = n[k].modulus = limb_of(modulus, words, k);
        n[k].g = limb_of(x, words, k);
        n[k].d = 0;
        n[k].e = k == 0;
    }
    /* An odd number is its own inverse to 3 bits, and each of Newton's steps doubles that. */
    uint32_t modulus_inverse = modulus[0];
    for (unsigned k = 0; k < 4; k++) {
        modulus_inverse *= 2 - modulus_inverse * modulus[0];
    }

    /* The proven number of steps after which g is zero, whatever x is. */
    unsigned steps = (unsigned)((UINT32_C(45907) * bits + 26313) / 19929);
    progress now = {.zeta = -1};
    for (unsigned done = 0; done < steps; done += LIMB_BITS) {
        matrix m;
        now.f = (uint32_t)n->f, now.g = (uint32_t)n->g;
        thirty_steps(&m, &now);
        update_f_and_g(n, top, m);
        update_d_and_e(n, top, m, modulus_inverse);
    }
    lift_d(n, top, sign_mask(top->f));
    lift_d(n, top, 0);

    for (unsigned k = 0; k < words; k++) {
        unsigned at = 32 * k / LIMB_BITS, shift = 32 * k % LIMB_BITS; /* at most 28 */
        uint32_t high = at + 1 < limbs ? (uint32_t)n[at + 1].d : 0;
        inverse[k] = (uint32_t)n[at].d >> shift | high << (LIMB_BITS - shift);
    }
}
