/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "sike_sidh.h"

#include "pkm4_secrets.h"
#include "sike_start.h"

typedef void chain_function(sike_curve *, sike_kernel *, sike_point *, unsigned);

static PKM4_OWN_FRAME void encode_key(uint8_t *key, const sike_point points[3]) {
    sike_basis basis;
    sike_basis_from_points(&basis, points);
    for (unsigned k = 0; k < 3; k++) {
        fp2_encode(key + k * SIKE_FP2_BYTES, &basis.x[k]);
    }
}

static PKM4_OWN_FRAME void kernel_from_key(sike_curve *curve, sike_kernel *kernel,
                                           const uint8_t *key, const uint8_t *scalar,
                                           unsigned bits) {
    sike_basis basis;
    for (unsigned k = 0; k < 3; k++) {
        fp2_decode(&basis.x[k], key + k * SIKE_FP2_BYTES);
    }
    sike_curve_from_basis(curve, &basis);
    sike_combination(kernel->multiples, &basis, scalar, bits, curve);
    kernel->count = 1;
}

static PKM4_OWN_FRAME void make_key(uint8_t *key, chain_function *chain, sike_kernel *kernel,
                                    const sike_basis *other) {
    sike_curve curve;
    sike_point points[3];
    sike_curve_start(&curve);
    sike_basis_to_points(points, other);
    chain(&curve, kernel, points, 3);
    encode_key(key, points);
}

PKM4_OWN_FRAME void sike_sidh_key2(uint8_t key[SIKE_SIDH_KEY_BYTES], const uint8_t *scalar) {
    sike_kernel kernel;
    sike_start_kernel2(&kernel, scalar);
    make_key(key, sike_chain2, &kernel, &sike_basis3);
}

PKM4_OWN_FRAME void sike_sidh_key3(uint8_t key[SIKE_SIDH_KEY_BYTES], const uint8_t *scalar) {
    sike_kernel kernel;
    sike_start_kernel3(&kernel, scalar);
    make_key(key, sike_chain3, &kernel, &sike_basis2);
}

static PKM4_OWN_FRAME void make_shared(uint8_t *j, chain_function *chain, const uint8_t *key,
                                       const uint8_t *scalar, unsigned bits) {
    sike_curve curve;
    sike_kernel kernel;
    fp2 invariant;
    kernel_from_key(&curve, &kernel, key, scalar, bits);
    chain(&curve, &kernel, NULL, 0);
    sike_j_invariant(&invariant, &curve);
    fp2_encode(j, &invariant);
}

void sike_sidh_shared2(uint8_t j[SIKE_FP2_BYTES], const uint8_t *key, const uint8_t *scalar) {
    make_shared(j, sike_chain2, key, scalar, SIKE_EA);
}

void sike_sidh_shared3(uint8_t j[SIKE_FP2_BYTES], const uint8_t *key, const uint8_t *scalar) {
    make_shared(j, sike_chain3, key, scalar, SIKE_SCALAR3_BITS);
}
