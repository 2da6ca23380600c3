#include "sike_wipe.h"

#include <stdint.h>

SIKE_OWN_FRAME void sike_wipe_stack(size_t bytes) {
    size_t words = bytes / sizeof(uint32_t);
    uint32_t area[words];
    for (volatile uint32_t *word = area; word != area + words; word++) {
        *word = 0;
    }
#if defined(__arm__) && defined(__ARM_FP)
    __asm__ volatile("vldm %0, {s0-s15}"
                     :
                     : "r"(area)
                     : "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "memory");
#endif
}
