/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* All else of mldsa_poly.h is assembly. */
#include "mldsa_poly.h"
#include "pkm4_lanes.h"

int32_t *MLDSA(add_sampled)(int32_t *sum, const int32_t *end, const uint64_t *block,
                            const int32_t *f);
uint64_t MLDSA(sample_lanes)(int32_t *out, const int32_t *end, const uint64_t *lanes,
                             const uint64_t *last);

PKM4_OWN_FRAME void MLDSA(sample_entry)(poly *f, const uint8_t rho[32], unsigned row,
                                        unsigned column) {
    pkm4_lanes state;
    pkm4_lanes_start(&state, SHAKE128_LANES, rho, 4, 256 * row + column, 2);
    for (int32_t *next = f->at, *end = next + MLDSA_N; next < end;) {
        pkm4_lanes_next(&state);
        next = (int32_t *)(uintptr_t)MLDSA(sample_lanes)(next, end, state.lane,
                                                         state.lane + SHAKE128_LANES);
    }
}

PKM4_OWN_FRAME void MLDSA(add_matrix_product)(roomy_poly *sum, const poly *f, const uint8_t rho[32],
                                              unsigned row, unsigned column) {
    pkm4_lanes state;
    int32_t *first = sum->f.at;
    pkm4_lanes_start(&state, SHAKE128_LANES, rho, 4, 256 * row + column, 2);
    for (int32_t *next = first; next < first + MLDSA_N;) {
        pkm4_lanes_next(&state);
        next = MLDSA(add_sampled)(next, first + MLDSA_N, state.lane, f->at + (next - first));
    }
}
