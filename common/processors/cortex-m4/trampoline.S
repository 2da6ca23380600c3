@ void harness_jump(void)
@   Makes the call that harness_trampoline (call.c) describes. It trusts no register and not
@   even SP afterwards. The cycles reported are those from harness_clock_start up to
@   harness_clock_stop, and the profiler watches the same two labels.

    .syntax unified
    .thumb

    .equ FIFTH, 16
    .equ FUNCTION, 20
    .equ STACK, 24
    .equ STARTED, 28
    .equ ENDED, 32
    .equ HARNESS_SP, 36
    .equ SAVED, 40
    .equ DWT_CYCCNT, 0xE0001004

    .macro address reg, of
    movw \reg, #:lower16:\of
    movt \reg, #:upper16:\of
    .endm

    .macro with_fpu instruction:vararg
#ifdef __ARM_FP
    \instruction
#endif
    .endm

    .section .text.harness_jump, "ax"
    .global harness_jump, harness_clock_start, harness_clock_stop
    .type harness_jump, %function
    .balign 4
harness_jump:
    push.w {r3-r11, lr}
    with_fpu vpush {s16-s31}
    address r12, harness_trampoline
    str.w sp, [r12, #HARNESS_SP]
    add.w r0, r12, #SAVED
    ldm.w r0!, {r4-r11}
    with_fpu vldm r0, {s16-s31}
    ldr.w r0, [r12, #STACK]
    ldr.w r1, [r12, #FIFTH]
    str.w r1, [r0]
    mov sp, r0
    nop
    ldm.w r12, {r0-r3}
    address lr, DWT_CYCCNT
harness_clock_start:
    ldr.w lr, [lr]
    str.w lr, [r12, #STARTED]
    nop
    ldr.w r12, [r12, #FUNCTION]
    blx r12
    address r1, DWT_CYCCNT
harness_clock_stop:
    ldr.w r1, [r1]
    address r12, harness_trampoline
    str.w r1, [r12, #ENDED]
    str.w r0, [r12]
    str.w sp, [r12, #STACK]
    add.w r0, r12, #SAVED
    stm.w r0!, {r4-r11}
    with_fpu vstm r0, {s16-s31}
    ldr.w r0, [r12, #HARNESS_SP]
    mov sp, r0                    @ not by a load, which an interrupt can upset (erratum 752419)
    with_fpu vpop {s16-s31}
    pop.w {r3-r11, pc}
    .size harness_jump, . - harness_jump
