/* Wiping secrets from the stack. Clearing variables one by one would miss the kernels' scratch and
 * the compiler's spills, so the whole area that an operation used is cleared after it returns. */
#ifndef SIKE_WIPE_H
#define SIKE_WIPE_H

#include <stddef.h>

/* Keeps a function's variables below its caller's frame: within reach of the wipe, and gone before
 * the next call. Nor may GCC spend flash on copies of it for constant arguments. */
#ifdef __clang__
#define SIKE_OWN_FRAME __attribute__((noinline))
#else
#define SIKE_OWN_FRAME __attribute__((noinline, noclone))
#endif

/* Clears that many bytes, at least 64, below the caller's frame. On the Cortex-M4 it clears the
 * scratch registers too, and is inline, since a function might first save one of them where the
 * wipe does not reach. */
#if defined(__thumb2__) && defined(__ARM_FP)
static inline __attribute__((always_inline)) void sike_wipe_stack(size_t bytes) {
    __asm__ volatile("   bic r0, %0, #7\n"
                     "   movs r1, #0\n"
                     "   movs r2, #0\n"
                     "   mov r3, r0\n"
                     "1: push {r1, r2}\n"
                     "   subs r3, #8\n"
                     "   bne 1b\n"
                     "   vldm sp, {s0-s15}\n"
                     "   add sp, r0\n"
                     "   mov r12, r1"
                     :
                     : "r"(bytes)
                     : "r0", "r1", "r2", "r3", "r12", "d0", "d1", "d2", "d3", "d4", "d5", "d6",
                       "d7", "cc", "memory");
}
#else
#define SIKE_WIPE_IN_C
void sike_wipe_stack(size_t bytes);
#endif

#endif
