#include "curve448_wipe.h"

#include <stdint.h>

CURVE448_OWN_FRAME void curve448_wipe_stack(size_t bytes) {
#ifndef __OPTIMIZE__
    bytes += bytes / 4;
#endif
    size_t words = bytes / 16 * 4;
    uint32_t area[words];
    for (volatile uint32_t *word = area; word != area + words; word += 4) {
        word[0] = 0, word[1] = 0, word[2] = 0, word[3] = 0;
    }
#if defined(__arm__) && defined(__ARM_FP) && CURVE448_MAY_USE_FPU
    __asm__ volatile("vldm %0, {s0-s15}"
                     :
                     : "r"(area)
                     : "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "memory");
#endif
}
