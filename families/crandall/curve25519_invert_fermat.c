/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "curve25519_root.h"

void fe_invert(fe *c, const fe *a) {
    x25519_fe_chain(c, a, X25519_INVERSE);
}
