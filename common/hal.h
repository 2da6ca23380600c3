/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* What firmware needs of its board. The names are pqm4's, because folders use them. */
#ifndef HAL_H
#define HAL_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

enum clock_mode { CLOCK_FAST, CLOCK_BENCHMARK }; /* each board.toml gives the speeds */

void hal_setup(enum clock_mode clock);

/* Sends a line; the newline is added. */
void hal_send_str(const char *line);

/* Cycles since hal_setup. Always zero on a platform that cannot count them. */
uint64_t hal_get_time(void);

/* The bytes that are free between the heap and the stack pointer. */
size_t hal_get_stack_size(void);

/* Paints the free stack; hal_checkstack then gives the bytes that were used below that point. */
void hal_spraystack(void);
size_t hal_checkstack(void);

#endif
