/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* PKM4_FLASH keeps a table out of RAM on the AVR, whose plain constants are copied there. A pointer
 * to such a table needs it too, and its elements are read with the macros below.
 *
 * __flash would reach only the first 64 KiB, and avr-gcc 5 miscompiles loads from __memx. So that
 * gives the address, and the library does the reading. */
#ifndef PKM4_FLASH_H
#define PKM4_FLASH_H

#ifdef __AVR__
#include <avr/pgmspace.h>

#define PKM4_FLASH __memx
#define PKM4_COPY(variable, place) memcpy_PF(&(variable), (__uint24) & (place), sizeof(variable))
#define PKM4_READ(type, place)   \
    __extension__({              \
        type value;              \
        PKM4_COPY(value, place); \
        value;                   \
    })
#else
#define PKM4_FLASH
#define PKM4_COPY(variable, place) ((variable) = (place))
#define PKM4_READ(type, place) ((type)(place))
#endif

#ifdef __AVR_HAVE_ELPMX__
#define PKM4_READ_BYTE(place) pgm_read_byte_far((__uint24) & (place))
#else
#define PKM4_READ_BYTE(place) PKM4_READ(uint8_t, place)
#endif

#endif
