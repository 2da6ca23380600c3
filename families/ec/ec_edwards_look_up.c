/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* For assembly whose look-up does not negate. */
#include "ec_edwards.h"
#include "ec_edwards_negate.h"

void CURVE(read_entry)(edwards_addend *q, const PKM4_FLASH uint32_t *comb, uint32_t index);

void CURVE(look_up)(edwards_addend *q, const PKM4_FLASH uint32_t *comb, uint32_t index,
                    uint32_t negate) {
    CURVE(read_entry)(q, comb, index);
    pkm4_swap_if(q->sum.word, q->difference.word, negate & 1, FE_WORDS);
    fe_negate_entry_if(&q->product, negate);
}
