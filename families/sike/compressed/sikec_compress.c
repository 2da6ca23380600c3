/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* After Naehrig and Renes, the new basis is pulled back along the dual isogeny and paired there.
 * If it comes back as u1 P + v1 Q and u2 P + v2 Q, then the coordinates that are wanted form the
 * inverse of that matrix.
 *
 * The points that come back are secret. Their pairings follow from what is published. */
#include "sikec_compress.h"

#include "crypto_declassify.h"
#include "pkm4_secrets.h"
#include "sikec_basis.h"
#include "sikec_log.h"
#include "sikec_pairing.h"
#include "sikec_trail.h"

static void logarithms(sikec_scalar uv[2], fp2 values[2], const sikec_group *group) {
    for (unsigned k = 0; k < 2; k++) {
        sikec_publish(&values[k]);
        sikec_log(&uv[k], &values[k], group);
    }
}

/* (u1, v1, u2, v2) becomes (v2, -v1, -u2, u1). */
static void adjugate(sikec_scalar matrix[4], const sikec_ring *ring) {
    sikec_scalar u1 = matrix[0];
    matrix[0] = matrix[3];
    matrix[3] = u1;
    sikec_scalar_negate(&matrix[1], &matrix[1], ring);
    sikec_scalar_negate(&matrix[2], &matrix[2], ring);
}

/* Where a point's sign is the accident of a secret, it must not show. This inverts both pairings,
 * as negating the point would, so that the first has an even imaginary part. Returns 1 if it did.
 */
static PKM4_OWN_FRAME uint32_t hide_sign(fp2 values[2]) {
    fp im;
    fp_to_integer(&im, &values[0].im);
    uint32_t odd = im.word[0] & 1;
    sikec_fp_negate_if(&values[0].im, odd);
    sikec_fp_negate_if(&values[1].im, odd);
    return odd;
}

/* ---- The public key. A counter runs out with a chance below 2^-100. */

/* The x of the second candidate and of its difference from the first, as they come back. That of
 * the first comes with them if it is wanted. */
static PKM4_OWN_FRAME void pull_back_pair(sike_basis *back, const sikec_pair *pair, bool with_first,
                                          const fp2 *a, const sikec_trail2 *trail) {
    sike_point points[3];
    sikec_pair_to_points(points, pair, a);
    sikec_pull_back2(&points[!with_first], 2 + with_first, trail);
    sike_basis_from_points(back, points);
}

/* Given its x, finds the first point's y, u and v. Returns whether it has full order. */
static PKM4_OWN_FRAME bool try_first(sikec_affine *t1, sikec_scalar uv[2]) {
    fp2 values[2];
    sikec_f(&t1->y, &t1->x, &sike_zero);
    sikec_residue_root(&t1->y, &t1->y);
    sikec_pairings3(values, t1);
    sikec_negate_if(&t1->y, hide_sign(values));
    logarithms(uv, values, &sikec_group3);
    return sikec_scalar_mod_3(&uv[0]) || sikec_scalar_mod_3(&uv[1]);
}

/* Finds the second point. Returns whether it is independent of the first. */
static PKM4_OWN_FRAME bool try_second(sikec_affine *t2, const sikec_affine *t1,
                                      const sikec_scalar uv[2], const sike_basis *back) {
    sikec_second_point(t2, t1, back, &sike_zero);
    uint32_t dependent =
        sikec_is_dependent3(t2, sikec_scalar_mod_3(&uv[0]), sikec_scalar_mod_3(&uv[1]));
    crypto_declassify(&dependent, sizeof dependent);
    return !dependent;
}

/* Gives the first point's u and v, and the second point. The first candidate serves eight times in
 * nine, so it does not wait for its test before the next one is pulled back with it. Returns the
 * first point's counter, whose byte of the key also takes a flag. */
static PKM4_OWN_FRAME uint8_t find_basis3(sikec_public_key *key, sikec_scalar uv[2],
                                          sikec_affine *t2, const fp2 *a,
                                          const sikec_trail2 *trail) {
    sikec_pair pair;
    sike_basis back;
    sikec_affine t1;
    unsigned counter = 1, sides[2] = {sikec_candidate_on_curve(&pair.x[0], a, counter)};
    bool has_first = false, has_second = false;
    uint8_t first_counter = 0;
    while (!has_second && counter < UINT8_MAX) {
        bool is_new = counter == 1;
        sides[1] = sikec_candidate_on_curve(&pair.x[1], a, ++counter);
        sikec_join_candidates(&pair, a);
        pull_back_pair(&back, &pair, is_new, a, trail);
        if (is_new) {
            t1.x = back.x[0];
        }
        if (!has_first) {
            first_counter = (uint8_t)(counter - 1);
            has_first = try_first(&t1, uv) || counter == SIKEC_OVER_B0;
        }
        if (has_first) {
            has_second = try_second(t2, &t1, uv, &back);
        } else { /* the second takes its place */
            pair.x[0] = pair.x[1];
            sides[0] = sides[1];
            t1.x = back.x[1];
        }
    }
    key->counters[1] = (uint8_t)counter;
    key->sides = (uint8_t)(sides[0] | sides[1] << 1);
    return first_counter;
}

static PKM4_OWN_FRAME void encode_ratios(sikec_public_key *key, sikec_scalar matrix[4],
                                         uint8_t first_counter) {
    adjugate(matrix, &sikec_ring3);
    unsigned over_b0 = !sikec_scalar_mod_3(&matrix[0]);
    key->counters[0] = first_counter | (over_b0 ? SIKEC_OVER_B0 : 0);
    sikec_scalar inverse, ratio;
    sikec_scalar_invert(&inverse, &matrix[over_b0], &sikec_ring3);
    for (unsigned k = 0; k < 3; k++) {
        sikec_scalar_mul_add(&ratio, &matrix[k ? k + 1 : !over_b0], &inverse, NULL, &sikec_ring3);
        sikec_scalar_encode(key->ratios[k], SIKEC_SCALAR3_BYTES, &ratio);
    }
}

static PKM4_OWN_FRAME void locate_second(sikec_scalar uv[2], const sikec_affine *t2) {
    fp2 values[2];
    sikec_pairings3(values, t2);
    logarithms(uv, values, &sikec_group3);
}

PKM4_OWN_FRAME void sikec_compress2(sikec_public_key *key, uint8_t generator[SIKE_FP2_BYTES],
                                    const uint8_t *k) {
    sikec_trail2 trail;
    sikec_affine t2;
    sikec_scalar matrix[4];
    fp2 a, *x = &t2.x;
    sikec_lay_trail2(&trail, &a, x, k);
    fp2_encode(generator, x);
    sikec_publish(&a);
    fp2_encode(key->a, &a);
    uint8_t first_counter = find_basis3(key, matrix, &t2, &a, &trail);
    locate_second(&matrix[2], &t2);
    encode_ratios(key, matrix, first_counter);
}

/* ---- The sender's key */

/* Returns what sikec_difference_is_orthogonal says of the basis. */
static PKM4_OWN_FRAME bool find_basis2(sike_point points[2], sikec_sender_key *key, fp2 *a) {
    fp2 x[2];
    sikec_publish(a);
    fp2_encode(key->a, a);
    key->a_is_square = sikec_is_square(a);
    key->index = (uint8_t)sikec_find_entangled_pair(x, a, key->a_is_square);
    for (unsigned k = 0; k < 2; k++) {
        points[k].x = x[k];
        points[k].z = sike_one;
    }
    return sikec_difference_is_orthogonal(&x[0], key->a_is_square, key->index);
}

/* The trail is most of the stack, so as little as possible is done beside it. */
static PKM4_OWN_FRAME bool there_and_back(sike_point points[2], sikec_sender_key *key,
                                          const uint8_t *r) {
    sikec_trail3 trail;
    fp2 a;
    sikec_lay_trail3(&trail, &a, r);
    bool orthogonal = find_basis2(points, key, &a);
    sikec_pull_back3(points, &trail);
    return orthogonal;
}

/* y is the residue root of Z^4 f(x), over Z^2. For the first point that is the prescribed sign. */
static PKM4_OWN_FRAME void lift(sikec_affine *t, const sike_point *point) {
    fp2 inverse, scale;
    fp2_invert(&inverse, &point->z);
    fp2_mul(&t->x, &point->x, &inverse);
    fp2_from_word(&scale, 6);
    sikec_f(&t->y, &t->x, &scale);
    fp2_sqr(&scale, &point->z);
    fp2_sqr(&scale, &scale);
    fp2_mul(&t->y, &t->y, &scale);
    sikec_residue_root(&t->y, &t->y);
    fp2_sqr(&inverse, &inverse);
    fp2_mul(&t->y, &t->y, &inverse);
}

static PKM4_OWN_FRAME void locate(sikec_scalar uv[2], const sike_point *point, bool any_sign) {
    sikec_affine t;
    fp2 values[2];
    sikec_scalar logs[2];
    lift(&t, point);
    sikec_pairings2(values, &t);
    if (any_sign) {
        hide_sign(values);
    }
    logarithms(logs, values, &sikec_group2);
    sikec_scalar_mul_add(&uv[0], &logs[0], &sikec_miller2.weights[0], NULL, &sikec_ring2);
    sikec_scalar_mul_add(&uv[0], &logs[1], &sikec_miller2.weights[1], &uv[0], &sikec_ring2);
    uv[1] = logs[0];
}

static PKM4_OWN_FRAME void encode_coordinates(sikec_sender_key *key, sikec_scalar matrix[4]) {
    const sikec_ring *ring = &sikec_ring2;
    sikec_scalar inverse;
    sikec_scalar_mul_add(&inverse, &matrix[1], &matrix[2], NULL, ring);
    sikec_scalar_negate(&inverse, &inverse, ring);
    sikec_scalar_mul_add(&inverse, &matrix[0], &matrix[3], &inverse, ring);
    sikec_scalar_invert(&inverse, &inverse, ring);
    adjugate(matrix, ring);
    for (unsigned k = 0; k < 4; k++) {
        sikec_scalar_mul_add(&matrix[k], &matrix[k], &inverse, NULL, ring);
        sikec_scalar_encode(key->coordinates[k], SIKEC_SCALAR2_BYTES, &matrix[k]);
    }
}

/* The isogeny keeps x = 1, and with it the pairing that tells S1 - S2 from S1 + S2. On the starting
 * curve x = 1 lies below Q2, and that pairing is 1 if 4 divides u1 - u2. So no third point need
 * come back. */
PKM4_OWN_FRAME void sikec_compress3(sikec_sender_key *key, const uint8_t *r) {
    sike_point points[2];
    sikec_scalar matrix[4];
    bool orthogonal = there_and_back(points, key, r);
    locate(&matrix[0], &points[0], false);
    locate(&matrix[2], &points[1], true);
    if (((matrix[0].word[0] - matrix[2].word[0]) % 4 == 0) != orthogonal) {
        sikec_scalar_negate(&matrix[2], &matrix[2], &sikec_ring2);
        sikec_scalar_negate(&matrix[3], &matrix[3], &sikec_ring2);
    }
    encode_coordinates(key, matrix);
}
