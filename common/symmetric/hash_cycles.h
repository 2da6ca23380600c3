/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* In the hashing program, COUNT_AS_HASHING adds the rest of its block's time to hash_cycles.
 * Functions that use it do not call each other, so nothing is counted twice. */
#ifndef PKM4_HASH_CYCLES_H
#define PKM4_HASH_CYCLES_H

#ifdef PROFILE_HASHING
#include "../hal.h"

extern unsigned long long hash_cycles;

static inline void add_hash_cycles(const uint64_t *start) {
    hash_cycles += hal_get_time() - *start;
}

#define COUNT_AS_HASHING \
    __attribute__((cleanup(add_hash_cycles))) const uint64_t hashing_since = hal_get_time()
#else
#define COUNT_AS_HASHING ((void)0)
#endif

#endif
