/* The HAL's inner side: what each board supplies, and what the harness may use besides hal.h. */
#ifndef PKM4_BOARD_H
#define PKM4_BOARD_H

#include "../hal.h"

#include <stdbool.h>

/* The one way to read the harness's string literals. On the AVR they stay in flash, where its
 * linker script puts them, since they would take an eighth of an Arduino's RAM. */
#ifdef __AVR__
#include <avr/pgmspace.h>
#define literal_at(pointer) ((char)pgm_read_byte(pointer))
#else
#define literal_at(pointer) (*(pointer))
#endif

/* The board's folder defines these. A Cortex-M4 that has no board_halt spins. */
void board_setup(enum clock_mode clock);
void board_put(char c);
int board_random(uint8_t *out, size_t size); /* randombytes, unless a program defines its own */
__attribute__((noreturn)) void board_halt(void);

/* serial.c */
extern bool serial_quotes_lines; /* puts "| " before each line that a folder prints */
void serial_end_quote(void);
void serial_put(const char *literal);
void serial_write(const char *bytes, size_t size); /* as a folder's text */
__attribute__((noreturn)) void serial_fatal(const char *cause);

/* The processor's folder defines these. */
void interrupts_off(void);
size_t memory_heap_bytes(void);
uint8_t *memory_spare(size_t *size); /* RAM that nothing else uses */

/* surf.c: SUPERCOP's generator, as pqm4's test vectors use it */
void surf_restart(const uint8_t seed[128]); /* NULL: the digits of pi */
int surf_random(uint8_t *out, size_t size);

#endif
