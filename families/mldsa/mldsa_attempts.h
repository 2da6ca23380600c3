/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The loop of Algorithm 7 of FIPS 204. One file makes it fast, and another small.
 *
 * Three things are made public, none of which depends on the key (see section 5.5 of Dilithium's
 * specification): the hash of each commitment, the polynomial at which an attempt is rejected, and
 * the hints of the attempt that is taken. */
#ifndef MLDSA_ATTEMPTS_H
#define MLDSA_ATTEMPTS_H

#include "mldsa_parts.h"

#define MLDSA_MOST_Z (MLDSA_GAMMA1 - MLDSA_BETA - 1)
#define MLDSA_MOST_R0 (MLDSA_GAMMA2 - MLDSA_BETA - 1)

enum { MOST_ATTEMPTS = 814 }; /* Appendix C: a sound key needs more with a chance of 2^-256 */

typedef struct {
    const uint8_t *sk, *mu;
    const uint8_t *matrix; /* of an expanded key, whose pairs follow it; else NULL */
    uint8_t rho[32];       /* public */
    uint8_t seed[66];      /* rho'', and room for a nonce */
    uint16_t attempt;
    uint8_t commitment[MLDSA_HASH_BYTES];
    uint8_t hints[MLDSA_K][MLDSA_N / 8];
} signing;

/* Returns whether an attempt was taken. Only then has it written z, and `s` holds the rest of the
 * signature. Others may see or change the buffer of z, so that is never read. The key is
 * checked here because the check can use the attempts' room, and their matrix. */
bool MLDSA(run_attempts)(signing *s, uint8_t z[MLDSA_L * MLDSA_Z_BYTES], bool checks_key);
bool MLDSA(run_attempts_expanded)(signing *s, uint8_t z[MLDSA_L * MLDSA_Z_BYTES]);

/* A product of the challenge with a small polynomial needs only ten bits, so two of those can share
 * a transform. This makes that of pair k, counting through s2 and then s1. */
void MLDSA(transform_pair)(poly *pair, const uint8_t *sk, unsigned k, poly *scratch);

/* Polynomial j of ExpandMask, packed as z is. */
void MLDSA(draw_mask)(uint8_t y[MLDSA_Z_BYTES], signing *s, unsigned j);

/* Ends the hash of mu and w1, which gives the commitment and the transform of the challenge. */
void MLDSA(finish_commitment)(poly *c, signing *s, shake256incctx *hash);

/* MakeHint, from r0 = w0 - c s2. Returns the number of hints, or more than omega if c t0 is too
 * large. */
uint32_t MLDSA(make_hints)(uint8_t hints[MLDSA_N / 8], const poly *r0, const poly *ct0,
                           const uint8_t *w1);

/* f = c times what is transformed in g. */
static inline void times_challenge(poly *f, const poly *c, const poly *g) {
    MLDSA(multiply)(f, c, g);
    MLDSA(inverse_ntt)(f);
}

static inline bool is_above(uint32_t count, uint32_t most) {
    uint32_t verdict = (most - count) >> 31;
    crypto_declassify(&verdict, sizeof verdict);
    return verdict;
}

/* sum += the part of f that `scale` picks. Says whether a magnitude is then above `most`. */
static inline bool is_rejected(poly *sum, const poly *f, int32_t scale, int32_t most) {
    return is_above(MLDSA(add_checked)(sum, f, scale, most), 0);
}

#endif
