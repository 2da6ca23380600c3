/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "curve448_root.h"

/* c = a^(2^squarings) b. Only a may be c. */
static PKM4_OWN_FRAME void shift_in(fe *c, const fe *a, unsigned squarings, const fe *b) {
    fe_sqr_times(c, a, squarings);
    fe_mul(c, c, b);
}

/* In binary (p - 3) / 4 is 223 ones, a zero and 222 ones. The comments count the exponent's ones.
 */
void fe448_inverse_root(fe *c, const fe *a) {
    fe s, t;
    shift_in(c, a, 1, a);      /* 2 */
    shift_in(c, c, 1, a);      /* 3 */
    shift_in(&s, c, 3, c);     /* 6 */
    shift_in(&s, &s, 3, c);    /* 9 */
    shift_in(&t, &s, 9, &s);   /* 18 */
    shift_in(&s, &t, 18, &t);  /* 36 */
    shift_in(&s, &s, 1, a);    /* 37 */
    shift_in(&t, &s, 37, &s);  /* 74 */
    shift_in(&t, &t, 37, &s);  /* 111 */
    shift_in(&s, &t, 111, &t); /* 222 */
    shift_in(c, &s, 1, a);     /* 223 */
    shift_in(c, c, 223, &s);
}
