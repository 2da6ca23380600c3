/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "crandall_field.h"

#include "pkm4_secrets.h"

/* c = a + word, without its bits from PRIME_BITS up, which are returned. */
static PKM4_OWN_FRAME uint32_t add_and_split(fe *c, const fe *a, uint32_t word) {
    uint64_t sum = word;
    for (unsigned k = 0; k < FE_WORDS - 1; k++) {
        sum += a->word[k];
        c->word[k] = (uint32_t)sum;
        sum >>= 32;
    }
    sum += a->word[FE_WORDS - 1];
    c->word[FE_WORDS - 1] = (uint32_t)sum & UINT32_MAX >> FE_SPARE_BITS;
    return (uint32_t)(sum >> (32 - FE_SPARE_BITS));
}

/* With h = floor(a / 2^PRIME_BITS), the quotient q of a by p is h or h + 1. Either way it is what
 * a + (h + 1) PRIME_LESS has from bit PRIME_BITS up. */
void fe_reduce(fe *a) {
    fe trial;
    uint32_t high = a->word[FE_WORDS - 1] >> 1 >> (31 - FE_SPARE_BITS);
    uint32_t quotient = add_and_split(&trial, a, (high + 1) * PRIME_LESS);
    add_and_split(a, a, pkm4_opaque(quotient) * PRIME_LESS);
}

#ifdef __AVR__ /* which is little-endian, and slow to shift */
void fe_encode(uint8_t bytes[FE_BYTES], const fe *a) {
    __builtin_memcpy(bytes, a, FE_BYTES);
}

void fe_decode(fe *c, const uint8_t bytes[FE_BYTES]) {
    __builtin_memcpy(c, bytes, FE_BYTES);
}
#else
void fe_encode(uint8_t bytes[FE_BYTES], const fe *a) {
    for (unsigned k = 0; k < FE_BYTES; k++) {
        bytes[k] = (uint8_t)(a->word[k / 4] >> 8 * (k % 4));
    }
}

void fe_decode(fe *c, const uint8_t bytes[FE_BYTES]) {
    for (unsigned k = 0; k < FE_WORDS; k++, bytes += 4) {
        c->word[k] = bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
                     (uint32_t)bytes[3] << 24;
    }
}
#endif
