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

/* Clears that many bytes below the caller's frame, and the FPU's scratch registers. */
void sike_wipe_stack(size_t bytes);

#endif
