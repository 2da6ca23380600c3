/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Words from bytes of any alignment. */
#ifndef PKM4_BYTES_H
#define PKM4_BYTES_H

#include <stdint.h>

/* Little-endian. */
static inline __attribute__((always_inline)) uint32_t pkm4_load32(const void *bytes) {
    uint32_t word;
    __builtin_memcpy(&word, bytes, sizeof word);
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap32(word);
}

#endif
