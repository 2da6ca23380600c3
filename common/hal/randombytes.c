/* In an archive, so that a program which defines its own randombytes leaves this one out. */
#include "../randombytes.h"
#include "board.h"

int randombytes(uint8_t *out, size_t size) {
    return board_random(out, size);
}
