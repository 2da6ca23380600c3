/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#ifndef EC_NAF_H
#define EC_NAF_H

#include "ec_field.h"

#define scalar_naf CURVE(naf)

/* Writes `bits` of a public scalar, from `first` up, as one more digits than that. Each is 0, or
 * odd and below 2 `multiples` in size, for a power of two up to 64. All are multiplied by the sign.
 */
void scalar_naf(int8_t *digits, const scalar *s, unsigned first, unsigned bits, int multiples,
                int sign);

/* Where a digit's multiple is, in a table of P, 3 P, 5 P and so on. */
static inline unsigned naf_place(int digit) {
    return (unsigned)(digit < 0 ? -digit : digit) / 2;
}

#endif
