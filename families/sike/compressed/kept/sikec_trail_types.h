/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* A trail that keeps an element of Fp2 for every step. SIKE is broken: this code is a benchmark. */
#ifndef SIKEC_TRAIL_TYPES_H
#define SIKEC_TRAIL_TYPES_H

#include "sikec_dual.h"

#define SIKEC_STEPS2 ((SIKE_EA + 1) / 2)
#define SIKEC_SLOTS2 (SIKEC_STEPS2 + SIKEC_SPARE_SLOTS)
#define SIKEC_SLOTS3 (SIKE_EB + SIKEC_SPARE_SLOTS)

typedef struct {
    fp2 slots[SIKEC_SLOTS2];
} sikec_trail2;

typedef struct {
    fp2 slots[SIKEC_SLOTS3], scales[SIKEC_MOST_BATCHES];
} sikec_trail3;

/* The deepest that each operation goes, with room for other compilers and flags. */
#define SIKEC_KEYPAIR_STACK (sizeof(sikec_trail2) + 52 * sizeof(fp2) + 384)
#define SIKEC_ENCAPSULATE_STACK (sizeof(sikec_trail3) + 48 * sizeof(fp2) + 1152)

#endif
