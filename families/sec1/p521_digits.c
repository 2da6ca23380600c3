/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "p521_digits.h"

#include "pkm4_secrets.h"

/* The bits of an odd k > 0 are those of (k - 1) / 2 + 2^524, and those of -k their complement. */
void p521_recode(p521_signs *signs, const uint8_t scalar[P521_BYTES]) {
    uint8_t odd[P521_BYTES + 1]; /* k or n - k, lowest byte first */
    uint32_t if_even = pkm4_opaque((uint32_t)(scalar[P521_BYTES - 1] & 1) - 1), borrow = 0;
    for (unsigned k = 0; k < P521_BYTES; k++) {
        uint32_t byte = scalar[P521_BYTES - 1 - k];
        uint32_t difference = p521_order[P521_BYTES - 1 - k] - byte - borrow;
        borrow = difference >> 31;
        odd[k] = (uint8_t)(byte ^ ((byte ^ difference) & if_even));
    }
    odd[P521_BYTES] = 0;
    odd[P521_SIGNS / 8] |= 1 << P521_SIGNS % 8;
    for (unsigned k = 0; k < P521_BYTES; k++) {
        signs->byte[k] = (uint8_t)((odd[k] >> 1 | odd[k + 1] << 7) ^ if_even);
    }
}

void p521_select(p521_affine *point, const p521_table *table, const p521_signs *signs,
                 unsigned first, unsigned spacing) {
    uint32_t bits = 0;
    for (unsigned tooth = 0; tooth < P521_TEETH; tooth++) {
        unsigned at = first + tooth * spacing;
        bits |= (uint32_t)(signs->byte[at / 8] >> at % 8 & 1) << tooth;
    }
    /* If the top sign is minus, take the entry with all signs changed, and negate it. */
    uint32_t if_negative = pkm4_opaque(bits / P521_ENTRIES - 1);
    fe521 negated;
    p521_look_up(point, table, (bits ^ if_negative) % P521_ENTRIES);
    fe521_sub(&negated, &fe521_zero, &point->y);
    fe521_move_if(&point->y, &negated, if_negative & 1);
}
