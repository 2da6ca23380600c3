#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>
#include <stdint.h>

/* Stops the program if the generator reports an error. */
void board_random(uint8_t *out, size_t size);

/* A line on PA2, at 115200 baud: the name, and the bytes in hexadecimal. */
void board_print(const char *name, const uint8_t *bytes, size_t size);

#endif
