/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The AVR's assembly keeps its scratch values at fixed addresses, so only one call at a time may
 * use it. An interrupt cannot wait for the call that it interrupted, so a second call is refused.
 */
#ifndef PKM4_LOCK_H
#define PKM4_LOCK_H

#include "pkm4_secrets.h"

typedef volatile uint8_t pkm4_lock; /* zero while it is free */

/* Returns 1 if the caller now holds it. Interrupts wait, so that no task can come in between. */
PKM4_INLINE uint8_t pkm4_try_lock(pkm4_lock *lock) {
    uint8_t status;
    __asm__ volatile("in %0, __SREG__\ncli" : "=r"(status) : : "memory");
    uint8_t is_free = !*lock;
    *lock = 1;
    __asm__ volatile("out __SREG__, %0" : : "r"(status) : "cc", "memory");
    return is_free;
}

PKM4_INLINE void pkm4_unlock(pkm4_lock *lock) {
    __asm__ volatile("" : : : "memory");
    *lock = 0;
}

#endif
