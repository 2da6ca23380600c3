/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* PKM4_FLASH keeps a table out of RAM on the AVR, whose plain constants are copied there. A pointer
 * to such a table needs it too. */
#ifndef PKM4_FLASH_H
#define PKM4_FLASH_H

#ifdef __AVR__
#define PKM4_FLASH __flash
#else
#define PKM4_FLASH
#endif

#endif
