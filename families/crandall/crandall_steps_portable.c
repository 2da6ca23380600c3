/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The ladder step of RFC 7748, section 5. */
#include "crandall_ladder.h"
#include "pkm4_secrets.h"

static void swap_if(fe *a, fe *b, uint32_t bit) {
    uint32_t mask = pkm4_opaque(-bit);
    for (unsigned k = 0; k < FE_WORDS; k++) {
        uint32_t difference = (a->word[k] ^ b->word[k]) & mask;
        a->word[k] ^= difference;
        b->word[k] ^= difference;
    }
}

static void step(ladder_state *s) {
    static const fe above = {{A24_ABOVE}}, below = {{A24_BELOW}};
    fe x, z, e;
    fe_mul(&s->d, &s->d, &s->a);
    fe_mul(&s->c, &s->c, &s->b);
    fe_add(&x, &s->d, &s->c);
    fe_mul(&x, &x, &x); /* (DA + CB)^2 */
    fe_sub(&z, &s->d, &s->c);
    fe_mul(&z, &z, &z);
    fe_mul(&z, &z, &s->u); /* u (DA - CB)^2 */
    fe_add(&s->c, &x, &z);
    fe_sub(&s->d, &x, &z);

    fe_mul(&s->a, &s->a, &s->a);
    fe_mul(&s->b, &s->b, &s->b);
    fe_sub(&e, &s->a, &s->b);
    fe_mul(&s->b, &s->b, &below);
    fe_mul(&x, &s->a, &s->b); /* AA BB, times the denominator of a24 */
    fe_mul(&z, &e, &above);
    fe_add(&z, &z, &s->b);
    fe_mul(&z, &z, &e); /* E (BB + a24 E), likewise */
    fe_add(&s->a, &x, &z);
    fe_sub(&s->b, &x, &z);
}

void CURVE(ladder_steps)(ladder_state *state, const uint32_t swaps[FE_WORDS]) {
    for (unsigned k = PRIME_BITS; k--;) {
        uint32_t bit = swaps[k / 32] >> k % 32 & 1;
        swap_if(&state->a, &state->c, bit);
        swap_if(&state->b, &state->d, bit);
        step(state);
    }
}
