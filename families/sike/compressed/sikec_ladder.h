/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The ladder whose X and Z the sign of a ciphertext depends on. SIKE is broken: this code is a
 * benchmark. */
#ifndef SIKEC_LADDER_H
#define SIKEC_LADDER_H

#include "sike_curve.h"
#include "sikec_field.h"

/* P3 and Q3. Every multiple of Q3 has (x + 1)^2 / 4x = iu / w with u and w in Fp; these are u and w
 * for [2^(eA / 2)]Q3. */
extern const sike_basis sikec_basis3;
extern const fp sikec_real_q3[2];

/* Leaves P3 + [r]Q3 in the first point, for a secret little-endian r below 2^(SIKEC_HASH_BITS + 2).
 * X and Z are those of sike_ladder, times a factor that has its power 3^eB in Fp. The prescribed
 * walk raises every such factor to that power. */
void sikec_prescribed_ladder(sike_point points[3], const uint8_t *r);

#endif
