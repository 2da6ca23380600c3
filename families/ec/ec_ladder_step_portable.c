/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The ladder step of RFC 7748, section 5, with its names. */
#include "ec_xdh.h"

void CURVE(ladder_step)(ladder_state *s, uint32_t bit) {
    fe x, z, e;
    pkm4_swap_if(s->a.word, s->c.word, bit, FE_WORDS);
    pkm4_swap_if(s->b.word, s->d.word, bit, FE_WORDS);

    fe_mul(&s->d, &s->d, &s->a);
    fe_mul(&s->c, &s->c, &s->b);
    fe_add(&x, &s->d, &s->c);
    fe_sqr(&x, &x); /* (DA + CB)^2 */
    fe_sub(&z, &s->d, &s->c);
    fe_sqr(&z, &z);
    fe_mul(&z, &z, &s->u); /* u (DA - CB)^2 */
    fe_add(&s->c, &x, &z);
    fe_sub(&s->d, &x, &z);

    fe_sqr(&s->a, &s->a);
    fe_sqr(&s->b, &s->b);
    fe_sub(&e, &s->a, &s->b);
    if (A24_BELOW > 1) { /* both coordinates are multiplied by it */
        fe_scale_add(&s->b, &s->b, &s->b, A24_BELOW - 1);
    }
    fe_mul(&x, &s->a, &s->b); /* AA BB */
    fe_scale_add(&z, &e, &s->b, A24_ABOVE);
    fe_mul(&z, &z, &e); /* E (BB + E (A + 2) / 4) */
    fe_add(&s->a, &x, &z);
    fe_sub(&s->b, &x, &z);
}
