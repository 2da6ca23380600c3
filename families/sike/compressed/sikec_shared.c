/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "sikec_shared.h"

#include "pkm4_secrets.h"
#include "sike_start.h"
#include "sikec_basis.h"

static const sikec_scalar one = {{1}};

static PKM4_OWN_FRAME void encode_j(uint8_t *j, const sike_curve *curve) {
    fp2 invariant;
    sike_j_invariant(&invariant, curve);
    fp2_encode(j, &invariant);
}

/* The kernel is (a0 + k a1) R1 + (b0 + k b1) R2, for coordinates a0, b0, a1 and b1. It is scaled by
 * the inverse of one of those two sums, and lambda is what becomes of the other. */
static void scale_kernel(sikec_scalar *inverse, sikec_scalar *lambda,
                         const sikec_scalar coordinates[4], unsigned scaled, const sikec_scalar *k,
                         const sikec_ring *ring) {
    const sikec_scalar *unit = &coordinates[1 - scaled], *other = &coordinates[scaled];
    sikec_scalar_mul_add(inverse, k, &unit[2], unit, ring);
    sikec_scalar_invert(inverse, inverse, ring);
    sikec_scalar_mul_add(lambda, k, &other[2], other, ring);
    sikec_scalar_mul_add(lambda, lambda, inverse, NULL, ring);
}

static PKM4_OWN_FRAME void kernel3(sike_point *kernel, sike_curve *curve,
                                   const sikec_public_key *key, const uint8_t *r) {
    fp2 a;
    sikec_pair pair;
    fp2_decode(&a, key->a);
    sikec_candidate(&pair.x[0], &a, key->counters[0] & ~SIKEC_OVER_B0, key->sides & 1);
    sikec_candidate(&pair.x[1], &a, key->counters[1], key->sides >> 1 & 1);
    sikec_join_candidates(&pair, &a);

    unsigned scaled = !(key->counters[0] & SIKEC_OVER_B0);
    sikec_scalar coordinates[4], scalar, inverse, lambda;
    coordinates[1 - scaled] = one;
    for (unsigned k = 0; k < 3; k++) {
        sikec_scalar_decode(&coordinates[k ? k + 1 : scaled], key->ratios[k], SIKEC_SCALAR3_BYTES);
    }
    sikec_scalar_decode(&scalar, r, SIKEC_SCALAR3_BYTES);
    scale_kernel(&inverse, &lambda, coordinates, scaled, &scalar, &sikec_ring3);

    sikec_combination(kernel, &pair, scaled, &lambda, SIKE_SCALAR3_BITS, &a);
    sikec_curve_of(curve, &a);
    sike_double(kernel, kernel, SIKE_EA, curve);
}

PKM4_OWN_FRAME void sikec_shared3(uint8_t j[SIKE_FP2_BYTES], const sikec_public_key *key,
                                  const uint8_t *r) {
    sike_curve curve;
    sike_kernel kernel;
    kernel3(kernel.multiples, &curve, key, r);
    kernel.count = 1;
    sike_chain3(&curve, &kernel, NULL, 0);
    encode_j(j, &curve);
}

/* Whether the points of order 2 are all there: A^2 - 4 is a square. */
static bool has_full_torsion(const fp2 *a) {
    fp2 discriminant, four;
    fp2_from_word(&four, 4);
    fp2_sqr(&discriminant, a);
    fp2_sub(&discriminant, &discriminant, &four);
    return sikec_is_square(&discriminant);
}

static PKM4_OWN_FRAME bool read_claim(sikec_claim *claim, const sikec_sender_key *key,
                                      const uint8_t *k) {
    fp2_decode(&claim->a, key->a);
    unsigned a0_is_odd = key->coordinates[0][0] & 1, b0_is_odd = key->coordinates[1][0] & 1;
    if (!(a0_is_odd || b0_is_odd) || !has_full_torsion(&claim->a)) {
        return false;
    }
    sikec_scalar coordinates[4], scalar, lambda;
    for (unsigned i = 0; i < 4; i++) {
        sikec_scalar_decode(&coordinates[i], key->coordinates[i], SIKEC_SCALAR2_BYTES);
    }
    sikec_scalar_decode(&scalar, k, SIKEC_SCALAR2_BYTES);
    scale_kernel(&claim->factor, &lambda, coordinates, a0_is_odd, &scalar, &sikec_ring2);

    sikec_pair pair;
    sike_curve curve;
    sikec_entangled_pair(&pair, &claim->a, key->a_is_square & 1, key->index);
    sikec_combination(&claim->kernel, &pair, a0_is_odd, &lambda, SIKE_EA, &claim->a);
    sikec_curve_of(&curve, &claim->a);
    sike_triple(&claim->kernel, &claim->kernel, SIKE_EB, &curve);
    return true;
}

static PKM4_OWN_FRAME void follow_claim(uint8_t *j, const sikec_claim *claim) {
    sike_curve curve;
    sike_kernel kernel;
    sikec_curve_of(&curve, &claim->a);
    kernel.multiples[0] = claim->kernel;
    kernel.count = 1;
    sike_chain2(&curve, &kernel, NULL, 0);
    encode_j(j, &curve);
}

bool sikec_shared2(uint8_t j[SIKE_FP2_BYTES], sikec_claim *claim, const sikec_sender_key *key,
                   const uint8_t *k) {
    if (!read_claim(claim, key, k)) {
        return false;
    }
    follow_claim(j, claim);
    return true;
}

/* The comb has the basis P3 + Q3 and P3 - Q3, in which the scalar is (1 - r) / (1 + r). As 3
 * divides r, that exists. */
static PKM4_OWN_FRAME void change_basis(uint8_t scalar[SIKEC_SCALAR3_BYTES], const uint8_t *r) {
    const sikec_ring *ring = &sikec_ring3;
    sikec_scalar t, inverse;
    sikec_scalar_decode(&t, r, SIKEC_SCALAR3_BYTES);
    sikec_scalar_mul_add(&inverse, &t, &one, &one, ring);
    sikec_scalar_invert(&inverse, &inverse, ring);
    sikec_scalar_negate(&t, &t, ring);
    sikec_scalar_mul_add(&t, &t, &inverse, &inverse, ring);
    sikec_scalar_encode(scalar, SIKEC_SCALAR3_BYTES, &t);
}

static PKM4_OWN_FRAME void push_through_sender(sike_point *point, sike_curve *curve,
                                               const uint8_t *r) {
    uint8_t scalar[SIKEC_SCALAR3_BYTES];
    sike_kernel kernel;
    change_basis(scalar, r);
    sike_start_kernel3(&kernel, scalar);
    sike_curve_start(curve);
    sike_chain3(curve, &kernel, point, 1);
}

/* The isogeny keeps multiples, and the ladder is quickest on the starting curve. */
static PKM4_OWN_FRAME void multiply_generator(sike_point *g, const uint8_t *generator,
                                              const sikec_scalar *factor) {
    sike_curve curve;
    fp2 x;
    fp2_decode(&x, generator);
    sike_curve_start(&curve);
    sikec_multiple(g, &x, factor, SIKE_EA, &curve);
}

/* Whether a / b = c / d. A ratio whose denominator is zero matches nothing. */
static PKM4_OWN_FRAME uint32_t matches(const fp2 *a, const fp2 *b, const fp2 *c, const fp2 *d) {
    fp2 difference, t;
    fp2_mul(&difference, a, d);
    fp2_mul(&t, b, c);
    fp2_sub(&difference, &difference, &t);
    fp2_mul(&t, b, d);
    return sikec_is_zero(&difference) & ~sikec_is_zero(&t);
}

static PKM4_OWN_FRAME uint32_t has_coefficient(const sike_curve *curve, const fp2 *a) {
    sike_curve claimed;
    sikec_curve_of(&claimed, a);
    return matches(&curve->plus, &curve->four_c, &claimed.plus, &claimed.four_c);
}

uint32_t sikec_confirm(const sikec_claim *claim, const uint8_t generator[SIKE_FP2_BYTES],
                       const uint8_t *r) {
    sike_curve curve;
    sike_point g;
    multiply_generator(&g, generator, &claim->factor);
    push_through_sender(&g, &curve, r);
    return has_coefficient(&curve, &claim->a) &
           matches(&g.x, &g.z, &claim->kernel.x, &claim->kernel.z);
}
