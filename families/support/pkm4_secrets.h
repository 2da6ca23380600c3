/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* What every family needs in order to handle secrets: a barrier that keeps the compiler from
 * branching on them, and a wipe that leaves none behind. It asks for GCC or Clang.
 *
 * Clearing variables one by one would miss the kernels' scratch, the compiler's spills and the
 * hashes' states. So an operation does its work in a function of its own, and the whole area that
 * it used is cleared after that returns:
 *
 *     static PKM4_OWN_FRAME void sign(...) { ... }
 *     void my_sign(...) { sign(...); pkm4_wipe(MY_STACK_BYTES); }
 */
#ifndef PKM4_SECRETS_H
#define PKM4_SECRETS_H

#include <stddef.h>
#include <stdint.h>

/* Keeps a function's variables below its caller's frame: within reach of the wipe, and gone before
 * the next call. Nor may GCC spend flash on copies of it for constant arguments. */
#ifdef __clang__
#define PKM4_OWN_FRAME __attribute__((noinline))
#else
#define PKM4_OWN_FRAME __attribute__((noinline, noclone))
#endif

#define PKM4_INLINE static inline __attribute__((always_inline))

/* The same word, about which the compiler then knows nothing. If it knew that a secret has only two
 * values, it might branch on it. */
PKM4_INLINE uint32_t pkm4_opaque(uint32_t word) {
    __asm__("" : "+r"(word));
    return word;
}

/* The whole product. avr-gcc's library would branch on a carry, so there it is made of halves. */
#ifdef __AVR__
static __attribute__((noinline, unused)) uint64_t pkm4_product(uint32_t a, uint32_t b) {
    uint16_t a0 = (uint16_t)a, a1 = (uint16_t)(a >> 16), b0 = (uint16_t)b, b1 = (uint16_t)(b >> 16);
    uint32_t low = (uint32_t)a0 * b0, first = (uint32_t)a1 * b0 + (low >> 16);
    uint32_t second = (uint32_t)a0 * b1 + (uint16_t)first;
    union {
        uint32_t half[2];
        uint64_t whole;
    } product = {
        {second << 16 | (uint16_t)low, (uint32_t)a1 * b1 + (first >> 16) + (second >> 16)}};
    return product.whole;
}
#else
#define pkm4_product(a, b) ((uint64_t)(uint32_t)(a) * (uint32_t)(b))
#endif

/* pkm4_wipe(bytes) clears at least that many bytes below the caller's frame. In Thumb-2 code it
 * also clears r0-r3, r12, lr, the flags and s0-s15, and on the AVR r0, r18-r27, Z and the flags.
 *
 * pkm4_wipe_without_fpu(bytes) leaves s0-s15 alone, for code that must run with the FPU off. */
#ifdef __thumb2__

#ifdef __ARM_FEATURE_DSP /* the GE flags hold the last secret bits that made a selection */
#define PKM4_ALL_FLAGS "APSR_nzcvqg"
#else
#define PKM4_ALL_FLAGS "APSR_nzcvq"
#endif

/* Inline, because a function could have gaps in its own frame, or save a secret register there.
 * Single stores take one cycle each, which a store of several registers does not match. They clear
 * 64 bytes a turn, from the bottom up, and the second turn overlaps the first to make up the size.
 */
#define PKM4_WIPE_THUMB2(bytes, clear_fpu, ...)                                                  \
    register size_t depth __asm__("r3") = (bytes) < 64 ? 64 : ((bytes) + 7) & ~(size_t)7;        \
    __asm__ volatile("   mov r2, sp\n"                                                           \
                     "   subs r1, r2, r3\n"                                                      \
                     "   mov sp, r1\n"                                                           \
                     "   adds r3, #63\n"                                                         \
                     "   bic r3, r3, #63\n"                                                      \
                     "   movs r0, #0\n"                                                          \
                     "1: .irp at, 0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60\n" \
                     "   str r0, [r1, #\\at]\n"                                                  \
                     "   .endr\n"                                                                \
                     "   subs r3, #64\n"                                                         \
                     "   sub r1, r2, r3\n"                                                       \
                     "   bne 1b\n" clear_fpu "   mov sp, r2\n"                                   \
                     "   movs r1, #0\n"                                                          \
                     "   movs r2, #0\n"                                                          \
                     "   mov r12, r0\n"                                                          \
                     "   mov lr, r0\n"                                                           \
                     "   msr " PKM4_ALL_FLAGS ", r0"                                             \
                     : "+r"(depth)                                                               \
                     :                                                                           \
                     : "r0", "r1", "r2", "r12", "lr", "cc", __VA_ARGS__)

PKM4_INLINE void pkm4_wipe_without_fpu(size_t bytes) {
    PKM4_WIPE_THUMB2(bytes, "", "memory");
}

#ifdef __ARM_FP
PKM4_INLINE void pkm4_wipe(size_t bytes) {
    PKM4_WIPE_THUMB2(bytes, "   vldm sp, {s0-s15}\n", "memory", "d0", "d1", "d2", "d3", "d4", "d5",
                     "d6", "d7");
}
#else
#define pkm4_wipe pkm4_wipe_without_fpu
#endif

#elif defined(__AVR__)

/* Pushes zeros, eight a turn, and takes SP back with interrupts held off. */
PKM4_INLINE void pkm4_wipe(size_t bytes) {
    register size_t turns __asm__("r24") = bytes / 8 + 1;
    __asm__ volatile("   in r26, __SP_L__\n"
                     "   in r27, __SP_H__\n"
                     "1: .rept 8\n"
                     "   push r1\n"
                     "   .endr\n"
                     "   sbiw r24, 1\n"
                     "   brne 1b\n"
                     "   in r0, __SREG__\n"
                     "   cli\n"
                     "   out __SP_H__, r27\n"
                     "   out __SREG__, r0\n"
                     "   out __SP_L__, r26\n"
                     "   .irp k, 0, 18, 20, 22, 26, 30\n"
                     "   movw \\k, r24\n"
                     "   .endr\n"
                     "   sub r0, r0\n"
                     "   clt"
                     : "+r"(turns)
                     :
                     : "r18", "r19", "r20", "r21", "r22", "r23", "r26", "r27", "r30", "r31", "cc",
                       "memory");
}
#define pkm4_wipe_without_fpu pkm4_wipe

#else

/* C has no hold on registers, or on the gaps in a frame, so this is the best that it can do. Depths
 * are those of the Cortex-M4. Other processors' frames may be wider, unless their pointers are
 * narrower, so it clears twice as much, but at most 2 KiB more. */
static PKM4_OWN_FRAME __attribute__((unused)) void pkm4_wipe(size_t bytes) {
    if (sizeof(void *) >= 4) {
        bytes += bytes < 2048 ? bytes : 2048;
    }
    size_t words = bytes / sizeof(size_t) + 1;
    size_t area[words];
    for (volatile size_t *word = area; word != area + words; word++) {
        *word = 0;
    }
}
#define pkm4_wipe_without_fpu pkm4_wipe

#endif
#endif
