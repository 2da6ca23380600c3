/* Wiping secrets from the stack. Clearing variables one by one would miss the spills of the kernels
 * and the compiler, so the whole area that an operation used is cleared after it returns. */
#ifndef RLWE_WIPE_H
#define RLWE_WIPE_H

#include <stddef.h>

/* Keeps a function's variables below its caller's frame, within reach of the wipe. */
#define RLWE_OWN_FRAME __attribute__((noinline))

/* Clears that many bytes below the caller's frame, some more for small variables and saved
 * registers, and on the Cortex-M4 the scratch registers of the core and the FPU. */
void rlwe_wipe_stack(size_t bytes);

#endif
