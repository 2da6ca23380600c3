/* For a folder that declares randombytes itself, and so does not get the name that our header
 * gives it. This is in an archive, so a folder that also defines the function keeps its own. */
#include "../randombytes.h"

#undef randombytes

int randombytes(uint8_t *out, size_t size) {
    return PQCLEAN_randombytes(out, size);
}

/* Tells the drivers that this file was linked. */
int plain_randombytes(uint8_t *out, size_t size) __attribute__((alias("randombytes")));
