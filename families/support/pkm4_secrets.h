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

/* Constant-time C needs a multiplier that is as wide as its products and never ends early. The
 * Cortex-M0, M0+ and M23 and a RISC-V without M call a library that branches, the Cortex-M3 and the
 * cores before ARMv7 end early, and a RISC-V makes no promise without Zkt. */
#if defined(__arm__) && __ARM_ARCH >= 7 && \
    (defined(__ARM_FEATURE_DSP) || (__ARM_ARCH >= 8 && __ARM_ARCH_ISA_THUMB >= 2))
#define PKM4_KNOWN_PROCESSOR 1
#elif defined(__aarch64__) || defined(__x86_64__) || defined(__AVR_HAVE_MUL__)
#define PKM4_KNOWN_PROCESSOR 1
#else
#define PKM4_KNOWN_PROCESSOR 0
#endif

#if !PKM4_KNOWN_PROCESSOR && !(defined(__riscv_mul) && defined(__riscv_zkt)) && \
    !defined(PKM4_ALLOW_VARIABLE_TIME)
#error "on this processor the time would depend on the key; -DPKM4_ALLOW_VARIABLE_TIME accepts that"
#endif

/* avr-gcc makes branches of comparisons, shifts and wide or signed products. Portable arithmetic
 * that does not avoid those says so with this line. */
#if defined(__AVR__) && !defined(PKM4_ALLOW_VARIABLE_TIME)
#define PKM4_VARIABLE_TIME_ON_AVR                                     \
    _Static_assert(0, "on the AVR the time would depend on the key; " \
                      "-DPKM4_ALLOW_VARIABLE_TIME accepts that")
#else
#define PKM4_VARIABLE_TIME_ON_AVR _Static_assert(1, "")
#endif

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

/* pkm4_wipe(bytes) clears at least that many bytes below the caller's frame. On Arm and the AVR it
 * also clears the flags and every register that a call may change, but for the Cortex-M's FPSCR.
 *
 * pkm4_wipe_without_fpu(bytes) leaves a Cortex-M's s0-s15 alone, for code that must run with the
 * FPU off.
 *
 * Depths are those of the Cortex-M4. A larger processor's frames are wider, and its compiler spills
 * vectors, so it clears more. */
#define PKM4_WIDER(bytes) ((bytes) + ((bytes) < 2048 ? (bytes) : 2048))

#if defined(__arm__) && (defined(__thumb2__) || (__ARM_ARCH >= 7 && !defined(__thumb__)))

#ifdef __ARM_FEATURE_DSP /* the GE flags hold the last secret bits that made a selection */
#define PKM4_ALL_FLAGS "APSR_nzcvqg"
#else
#define PKM4_ALL_FLAGS "APSR_nzcvq"
#endif

/* Lowers SP by r3 bytes and clears them. Single stores take one cycle each, which a store of
 * several registers does not match. They clear 64 bytes a turn, from the bottom up, and the second
 * turn overlaps the first to make up the size. */
#ifdef PKM4_SMALL
#define PKM4_CLEAR_STACK "movs r1, #0\n 1: push {r0, r1}\n subs r3, #8\n bne 1b\n"
#else
#define PKM4_CLEAR_STACK                                                        \
    "   subs r1, r2, r3\n"                                                      \
    "   mov sp, r1\n"                                                           \
    "   adds r3, #63\n"                                                         \
    "   bic r3, r3, #63\n"                                                      \
    "1: .irp at, 0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60\n" \
    "   str r0, [r1, #\\at]\n"                                                  \
    "   .endr\n"                                                                \
    "   subs r3, #64\n"                                                         \
    "   sub r1, r2, r3\n"                                                       \
    "   bne 1b\n"                                                               \
    "   movs r1, #0\n"
#endif

/* Inline, because a function could have gaps in its own frame, or save a secret register there. */
#define PKM4_WIPE_ARM(bytes, clear_fpu, ...)                                              \
    register size_t depth __asm__("r3") = (bytes) < 64 ? 64 : ((bytes) + 7) & ~(size_t)7; \
    __asm__ volatile("   mov r2, sp\n"                                                    \
                     "   movs r0, #0\n" PKM4_CLEAR_STACK clear_fpu "   mov sp, r2\n"      \
                     "   movs r2, #0\n"                                                   \
                     "   mov r12, r0\n"                                                   \
                     "   mov lr, r0\n"                                                    \
                     "   msr " PKM4_ALL_FLAGS ", r0"                                      \
                     : "+r"(depth)                                                        \
                     :                                                                    \
                     : "r0", "r1", "r2", "r12", "lr", "cc", __VA_ARGS__)

#if __ARM_ARCH_PROFILE != 'M'
#define PKM4_DEPTH PKM4_WIDER
#elif defined(__OPTIMIZE__)
#define PKM4_DEPTH(bytes) (bytes)
#else /* every variable is then in a frame */
#define PKM4_DEPTH(bytes) ((bytes) + 512)
#endif

PKM4_INLINE void pkm4_wipe(size_t bytes) {
#ifdef __ARM_NEON
    PKM4_WIPE_ARM(PKM4_DEPTH(bytes),
                  "   vldm sp, {d0-d7}\n   vldm sp, {d16-d23}\n   vldm sp, {d24-d31}\n", "memory",
                  "q0", "q1", "q2", "q3", "q8", "q9", "q10", "q11", "q12", "q13", "q14", "q15");
#elif defined(__ARM_FP)
    PKM4_WIPE_ARM(PKM4_DEPTH(bytes), "   vldm sp, {s0-s15}\n", "memory", "d0", "d1", "d2", "d3",
                  "d4", "d5", "d6", "d7");
#else /* a kernel's 32 spare words are then on its stack */
    PKM4_WIPE_ARM(PKM4_DEPTH(bytes) + 128, "", "memory");
#endif
}

#if __ARM_ARCH_PROFILE == 'M'
PKM4_INLINE void pkm4_wipe_without_fpu(size_t bytes) {
    PKM4_WIPE_ARM(PKM4_DEPTH(bytes), "", "memory");
}
#else
#define pkm4_wipe_without_fpu pkm4_wipe
#endif

#elif defined(__aarch64__)

/* A callee keeps only the lower halves of v8-v15, so their upper ones are cleared too. */
PKM4_INLINE void pkm4_wipe(size_t bytes) {
    register size_t turns __asm__("x0") = PKM4_WIDER(bytes) / 64 + 1;
    __asm__ volatile(".irp k, 0,1,2,3,4,5,6,7, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
                     "   movi v\\k\\().16b, #0\n"
                     ".endr\n"
                     ".irp k, 8,9,10,11,12,13,14,15\n"
                     "   fmov d\\k, d\\k\n"
                     ".endr\n"
                     "   mov x1, sp\n"
                     "1: stp q0, q0, [sp, #-64]!\n"
                     "   stp q0, q0, [sp, #32]\n"
                     "   subs x0, x0, #1\n"
                     "   b.ne 1b\n"
                     "   mov sp, x1\n"
                     ".irp k, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17\n"
                     "   mov x\\k, #0\n"
                     ".endr\n"
#ifdef __linux__ /* elsewhere it is the system's */
                     "   mov x18, #0\n"
#endif
                     : "+r"(turns)
                     :
                     : "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12",
                       "x13", "x14", "x15", "x16", "x17",
#ifdef __linux__
                       "x18",
#endif
                       "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v16", "v17", "v18", "v19",
                       "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30",
                       "v31", "cc", "memory");
}
#define pkm4_wipe_without_fpu pkm4_wipe

#elif defined(__AVR__)

/* Pushes zeros, eight a turn, and takes SP back with interrupts held off. */
PKM4_INLINE void pkm4_wipe(size_t bytes) {
#ifndef __OPTIMIZE__ /* every variable is then in a frame */
    bytes += 192;
#endif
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

#elif defined(__x86_64__) && !defined(_WIN32) && !defined(__CYGWIN__)

/* The stack alone. A function that makes calls keeps nothing in the red zone. */
PKM4_INLINE void pkm4_wipe(size_t bytes) {
    size_t depth = PKM4_WIDER(bytes);
    __asm__ volatile("sub %%rcx, %%rsp\n"
                     "mov %%rsp, %%rdi\n"
                     "rep stosb\n"
                     "mov %%rdi, %%rsp"
                     : "+c"(depth)
                     : "a"(0)
                     : "rdi", "cc", "memory");
}
#define pkm4_wipe_without_fpu pkm4_wipe

#else

/* C has no hold on registers, or on the gaps in a frame, so this is the best that it can do. */
#ifndef PKM4_ALLOW_UNWIPED_STACK
#error "on this processor secrets may stay on the stack; -DPKM4_ALLOW_UNWIPED_STACK accepts that"
#endif
static PKM4_OWN_FRAME __attribute__((unused)) void pkm4_wipe(size_t bytes) {
    bytes = PKM4_WIDER(bytes);
    size_t words = bytes / sizeof(size_t) + 1;
    size_t area[words];
    for (volatile size_t *word = area; word != area + words; word++) {
        *word = 0;
    }
}
#define pkm4_wipe_without_fpu pkm4_wipe

#endif
#endif
