/* The HAL's inner side: what each board supplies, and what the harness may use besides hal.h. */
#ifndef PKM4_BOARD_H
#define PKM4_BOARD_H

#include "../hal.h"

#include <stdbool.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))

/* One of stm32f4.c, opencm3.c, mps2.c and host.c defines these. */
void board_setup(enum clock_mode clock);
void board_put(char c);
int board_random(uint8_t *out, size_t size); /* randombytes, unless a program defines its own */
__attribute__((noreturn)) void board_halt(void);

/* serial.c */
extern bool serial_quotes_lines; /* puts "| " before each line that a folder prints */
void serial_end_quote(void);
void serial_put(const char *text);
void serial_write(const char *bytes, size_t size); /* as a folder's text */
__attribute__((noreturn)) void serial_fatal(const char *cause);

/* cycles.c */
void cycles_start(void);
/* Gives the next 2^27 cycles without an interrupt, so that equal work has equal counts. */
void cycles_postpone_interrupt(void);

/* memory.c */
extern char *hal_stack_limit;            /* the lowest address that the stack may reach */
void *memory_grow_heap(ptrdiff_t bytes); /* NULL if there is no room */
size_t memory_heap_bytes(void);
bool memory_is_intact(void); /* false once the stack has run over the end of the data */
void memory_guard_data(void);
size_t memory_used_below(const void *top);
uint8_t *memory_spare(size_t *size); /* RAM in a bank that nothing else uses */

/* surf.c: SUPERCOP's generator, as pqm4's test vectors use it */
void surf_restart(const uint8_t seed[128]); /* NULL: the digits of pi */
int surf_random(uint8_t *out, size_t size);

#endif
