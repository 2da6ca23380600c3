/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The field of the folder's curve, on which everything in this family is written.
 *
 * Two headers say which that is. The generated ec_curve.h has the curve's numbers, and the prefixes
 * of its symbols, so that several curves can be linked together. ec_config.h has the folder's own
 * settings.
 *
 * Each field has its own range of elements, and every function takes all that any gives, so callers
 * keep no bounds. An output may be the same as an input. No branch or address depends on an
 * element, and what the functions leave on the stack is for the caller to wipe. */
#ifndef EC_FIELD_H
#define EC_FIELD_H

#include "ec_config.h"
#include "ec_curve.h"
#include "pkm4_words.h"

enum { FE_WORDS = (PRIME_BITS + 31) / 32, FE_BYTES = (PRIME_BITS + 7) / 8 };

#ifndef FE_LIMBS
#define FE_LIMBS FE_WORDS
#endif

typedef struct {
    uint32_t word[FE_LIMBS];
} fe;

/* A multiplier of points. The lowest word comes first. */
typedef struct {
    uint32_t word[FE_WORDS];
} scalar;

#define fe_mul FIELD(mul)
#define fe_sqr FIELD(sqr)
#define fe_add FIELD(add)
#define fe_sub FIELD(sub)
#define fe_scale_add FIELD(scale_add)
#define fe_sqr_times FIELD(sqr_times)
#define fe_power FIELD(power)
#define fe_invert FIELD(invert)
#define fe_reduce FIELD(reduce)
#define fe_set FIELD(set)

void fe_mul(fe *c, const fe *a, const fe *b);
void fe_sqr(fe *c, const fe *a);
void fe_add(fe *c, const fe *a, const fe *b);
void fe_sub(fe *c, const fe *a, const fe *b);

/* c = a factor + b, for a factor below 2^20. */
void fe_scale_add(fe *c, const fe *a, const fe *b, uint32_t factor);

/* c = a^(2^times), for times above 0. */
void fe_sqr_times(fe *c, const fe *a, unsigned times);

/* For a public exponent below 2^PRIME_BITS. */
void fe_power(fe *c, const fe *a, const uint32_t exponent[FE_WORDS]);

/* c = 1 / a, or 0 if a is 0. */
void fe_invert(fe *c, const fe *a);

/* c becomes a's residue below p, as a plain number of FE_WORDS. */
void fe_reduce(fe *c, const fe *a);

/* Makes an element of a plain number below p. Most fields' elements are plain numbers already. */
#ifdef FE_HAS_OWN_FORM
#define fe_enter FIELD(enter)
void fe_enter(fe *a);
#else
#define fe_enter(a) ((void)0)
#endif

void fe_set(fe *c, uint32_t small);

/* 1 if a is 0 mod p, and else 0. */
static inline uint32_t fe_is_zero(const fe *a) {
    fe reduced;
    fe_reduce(&reduced, a);
    return pkm4_is_zero(reduced.word, FE_WORDS);
}

/* A folder with a static workspace has its own of these. The claim gives 1 if the workspace is this
 * call's, until it wipes. */
#ifndef ec_claim
#define ec_claim() 1
#endif
#ifndef ec_wipe
#define ec_wipe pkm4_wipe
#endif

/* Verification spends half of its time in doublings, so a folder may have a larger one for it. */
#ifndef double_public
#define double_public CURVE(double)
#endif

/* To wipe straight after randombytes. What that leaves in registers and near the top of the stack
 * could otherwise end up in the next function's frame, above the area that it wipes. */
#define EC_AFTER_RANDOMBYTES 256

#endif
