/* No AVR here has a random number generator. */
#include "../../hal/seeded.h"

int board_random(uint8_t *out, size_t size) {
    seeded_random(out, size);
    return 0;
}
