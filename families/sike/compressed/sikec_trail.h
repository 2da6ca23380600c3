/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Chains from the starting curve that leave a trail, along which their duals bring points back.
 * SIKE is broken: this code is a benchmark. Trails and the points that come back are secret.
 *
 * A folder links one of two kinds of trail: kept/ is the faster, and replayed/ the smaller. */
#ifndef SIKEC_TRAIL_H
#define SIKEC_TRAIL_H

#include "sikec_trail_types.h"

/* The chains of P2 + [k]Q2 and P3 + [r]Q3, for little-endian scalars. Each gives the A that it ends
 * on, and the first also the x of its generator. */
void sikec_lay_trail2(sikec_trail2 *trail, fp2 *a, fp2 *generator, const uint8_t *k);
void sikec_lay_trail3(sikec_trail3 *trail, fp2 *a, const uint8_t *r);

/* To y^2 = x^3 + x: see sikec_dual2. */
void sikec_pull_back2(sike_point *points, unsigned count, const sikec_trail2 *trail);

/* The first point's X and Z come out as the specification has them, up to a factor in Fp. */
void sikec_pull_back3(sike_point points[2], const sikec_trail3 *trail);

#endif
