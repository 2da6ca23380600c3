#include "rlwe_wipe.h"

#include <stdint.h>

enum { SMALL_VARIABLES = 192, WORDS_A_TURN = 16 };

RLWE_OWN_FRAME void rlwe_wipe_stack(size_t bytes) {
    enum { TURN_BYTES = WORDS_A_TURN * sizeof(uint32_t) };
    size_t words = (bytes + SMALL_VARIABLES + TURN_BYTES - 1) / TURN_BYTES * WORDS_A_TURN;
    uint32_t area[words];
    for (volatile uint32_t *word = area; word != area + words; word += WORDS_A_TURN) {
#pragma GCC unroll 16
        for (unsigned k = 0; k < WORDS_A_TURN; k++) {
            word[k] = 0;
        }
    }
#if defined(__arm__) && defined(__ARM_FP)
    __asm__ volatile("vldm %0, {s0-s15}"
                     :
                     : "r"(area)
                     : "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "memory");
#endif
}
