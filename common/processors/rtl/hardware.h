/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The port of a folder's hardware core, for its driver. Each call takes one cycle of the core. */
#ifndef PKM4_HARDWARE_H
#define PKM4_HARDWARE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

void hardware_write(unsigned address, uint8_t byte);
uint8_t hardware_read(unsigned address);

#ifdef __cplusplus
}
#endif

#endif
