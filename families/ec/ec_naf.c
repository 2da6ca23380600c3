/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "ec_naf.h"

#include <string.h>

/* Eight bits from `at` up, but at most `left`. */
static int byte_at(const scalar *s, unsigned at, unsigned left) {
    unsigned word = at / 32, shift = at % 32;
    uint32_t low = word < FE_WORDS ? s->word[word] : 0;
    uint32_t high = word + 1 < FE_WORDS ? s->word[word + 1] : 0;
    return (int)((low >> shift | high << 1 << (31 - shift)) & ((1u << (left < 8 ? left : 8)) - 1));
}

void scalar_naf(int8_t *digits, const scalar *s, unsigned first, unsigned bits, int multiples,
                int sign) {
    memset(digits, 0, bits + 1);
    int carry = 0;
    for (unsigned at = 0; at <= bits;) {
        int window = byte_at(s, first + at, bits - at) + carry;
        if (window & 1) {
            int digit = ((window + 2 * multiples) & (4 * multiples - 1)) - 2 * multiples;
            digits[at] = (int8_t)(sign * digit);
            carry = digit < 0;
            window = 4 * multiples;
        }
        at += (unsigned)__builtin_ctz((unsigned)window | 0x100);
    }
}
