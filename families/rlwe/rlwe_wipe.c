#include "rlwe_wipe.h"

#include <stdint.h>

enum { SMALL_VARIABLES = 256, TURN = 64 };

RLWE_OWN_FRAME void rlwe_wipe_stack(size_t bytes) {
    bytes = (bytes + SMALL_VARIABLES + TURN - 1) & -(size_t)TURN;
#if defined(__thumb2__) && defined(__ARM_FP)
    /* Compiled code would set up a frame for the area, and may pad that with a stale secret. */
    __asm__ volatile("    mov r3, sp\n"
                     "    sub r1, r3, %0\n"
                     "    mov sp, r1\n"
                     "    movs r2, #0\n"
                     "1:  .irp at, 0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60\n"
                     "    str r2, [r1, #\\at]\n"
                     "    .endr\n"
                     "    adds r1, #64\n"
                     "    cmp r1, r3\n"
                     "    bne 1b\n"
                     "    vldm sp, {s0-s15}\n"
                     "    mov sp, r3\n"
                     "    mov r12, r2"
                     :
                     : "r"(bytes)
                     : "r1", "r2", "r3", "r12", "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7",
                       "cc", "memory");
#else
    uint8_t area[bytes];
    for (volatile uint8_t *byte = area; byte != area + bytes; byte++) {
        *byte = 0;
    }
#endif
}
