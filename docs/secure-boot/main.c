/* A bootloader's decision, for an image in the STM32F407's own flash. */
#include "board.h"
#include "image.h"

#include <string.h>

#define SLOT ((const uint8_t *)0x08020000)

void slot_read(void *to, uint32_t offset, size_t size) {
    memcpy(to, SLOT + offset, size);
}

const uint8_t *slot_map(uint32_t offset, size_t size) {
    (void)size;
    return SLOT + offset;
}

int main(void) {
    static const char *const words[] = {
        [GENUINE] = "genuine",
        [MALFORMED] = "refused: malformed",
        [BAD_ECDSA] = "refused: ECDSA",
        [BAD_ML_DSA] = "refused: ML-DSA",
    };
    uint8_t hash[32];
    verdict found = image_check(hash);
    board_print(words[found], hash, found == GENUINE ? sizeof hash : 0);
    /* Your bootloader starts the firmware here, if it is genuine. */
    return found != GENUINE;
}
