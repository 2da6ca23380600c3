/* Wiping secrets from the stack. Clearing variables one by one would miss the kernels' scratch, the
 * compiler's spills and the hashes' states, so the whole area that an operation used is cleared
 * after it returns.
 *
 * curve448_wipe(bytes) clears that many bytes, a multiple of 64, below the caller's frame. */
#ifndef CURVE448_WIPE_H
#define CURVE448_WIPE_H

#include <stddef.h>

#include "curve448_compiler.h"
#include "curve448_config.h"

/* To wipe straight after randombytes. What that leaves in registers and near the top of the stack
 * could otherwise end up in the next function's frame, above the area that it wipes. */
#define CURVE448_AFTER_RANDOMBYTES 256

#if defined(__arm__) && defined(__thumb2__)

#if defined(__ARM_FP) && CURVE448_MAY_USE_FPU
#define CURVE448_CLEAR_FPU "vldm sp, {s0-s15}\n"
#define CURVE448_FPU_SCRATCH , "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7"
#else
#define CURVE448_CLEAR_FPU ""
#define CURVE448_FPU_SCRATCH
#endif

#ifdef __ARM_FEATURE_DSP /* the GE flags hold the last secret bit that made a selection */
#define CURVE448_CLEAR_GE "uadd8 r0, r0, r0\n"
#else
#define CURVE448_CLEAR_GE ""
#endif

/* Inline, because a function's own frame could have gaps in which old words survive. It clears the
 * scratch registers too. */
static inline __attribute__((always_inline)) void curve448_wipe(size_t bytes) {
    __asm__ volatile("movs r0, #0; movs r1, #0; movs r2, #0; movs r3, #0; mov r12, %0\n"
                     "1: push {r0-r3}; subs r12, #16; bne 1b\n" CURVE448_CLEAR_FPU CURVE448_CLEAR_GE
                     "add sp, %0"
                     :
                     : "r"(bytes)
                     : "r0", "r1", "r2", "r3", "r12", "cc", "memory" CURVE448_FPU_SCRATCH);
}

#else

/* C has no hold on registers, or on the gaps in a frame, so this is the best that it can do. */
static CURVE448_OWN_FRAME __attribute__((unused)) void curve448_wipe(size_t bytes) {
    uint8_t area[2 * bytes]; /* pointers and frames may be wider here */
    for (volatile uint8_t *byte = area; byte != area + sizeof area; byte++) {
        *byte = 0;
    }
}

#endif
#endif
