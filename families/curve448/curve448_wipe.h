/* Wiping secrets from the stack. Clearing variables one by one would miss the kernels' scratch, the
 * compiler's spills and the hashes' states, so the whole area that an operation used is cleared
 * after it returns. */
#ifndef CURVE448_WIPE_H
#define CURVE448_WIPE_H

#include <stddef.h>

#include "curve448_compiler.h"
#include "curve448_config.h"

/* Clears that many bytes below the caller's frame, and more in an unoptimised build, whose frames
 * are larger. Also clears the FPU's scratch registers. */
void curve448_wipe_stack(size_t bytes);

/* The core's scratch registers go first, because a prologue may push them just to move SP. */
static inline __attribute__((always_inline)) void curve448_wipe(size_t stack_bytes) {
#if defined(__arm__) && defined(__thumb2__)
    __asm__ volatile("movs r0, #0; movs r1, #0; movs r2, #0; movs r3, #0; mov r12, r0"
                     :
                     :
                     : "r0", "r1", "r2", "r3", "r12", "cc", "memory");
#endif
    curve448_wipe_stack(stack_bytes);
}

#endif
