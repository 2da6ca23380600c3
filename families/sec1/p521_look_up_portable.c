/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "p521_digits.h"

void p521_look_up(p521_affine *point, const p521_table *table, uint32_t index) {
    *point = table->entry[0];
    for (uint32_t k = 1; k < P521_ENTRIES; k++) {
        uint32_t is_wanted = ((k ^ index) - 1) >> 31;
        fe521_move_if(&point->x, &table->entry[k].x, is_wanted);
        fe521_move_if(&point->y, &table->entry[k].y, is_wanted);
    }
}
