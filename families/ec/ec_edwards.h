/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The twisted curve -x^2 + y^2 = 1 + d' x^2 y^2, on which the tuned code adds. No branch or address
 * depends on a point.
 *
 * If EDWARDS_A is -1, that is the curve itself. Otherwise d' = d - 1, and an isogeny of degree 4
 * takes every point to one of odd order, among which the formulas have no exceptions. Its dual
 * takes those back, and there and back is a multiplication by 4. */
#ifndef EC_EDWARDS_H
#define EC_EDWARDS_H

#include "ec_field.h"
#include "pkm4_flash.h"

#ifdef FE_HAS_LOOSE_FORM
/* low + top 2^(32 FE_WORDS), as a product leaves it. It is *tight* if top is 0. */
typedef struct {
    fe low;
    uint32_t top;
} fe_loose;

/* Requires: top is below 2^24. c may be a's low part. */
#define fe_tighten FIELD(tighten)
void fe_tighten(fe *c, const fe_loose *a);
#else
typedef struct {
    fe low;
} fe_loose;

#define fe_tighten(c, a) ((void)(*(c) = (a)->low))
#endif

/* The point (x / z, y / z), with e h = x y / z. e is tight, and the other tops are below 64. */
typedef struct {
    fe_loose x, y, z, e, h;
} edwards_point;

/* A point (x, y), ready to be added: (y + x) / 2, (y - x) / 2 and d' x y. */
typedef struct {
    fe sum, difference, product;
} edwards_addend;

void CURVE(double)(edwards_point *p);
void double_public(edwards_point *p);
void CURVE(add)(edwards_point *p, const edwards_addend *q);
void CURVE(subtract)(edwards_point *p, const edwards_addend *q);

#ifdef FE_HAS_LOOSE_FORM
/* Multiplies p's z, whose top is then only below 256 until the next addition. */
void CURVE(scale_z)(edwards_point *p, const fe *z);
#endif

/* Reads the whole comb, whatever the index. `negate` is all ones or zero. */
void CURVE(look_up)(edwards_addend *q, const PKM4_FLASH uint32_t *comb, uint32_t index,
                    uint32_t negate);

/* [k]B on the curve itself, as tight x, y and z, for any k below 2^PRIME_BITS. */
void CURVE(run_combs)(edwards_point *product, const scalar *k);

#endif
