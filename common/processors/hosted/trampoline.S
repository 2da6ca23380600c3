/* int harness_jump(const struct operation *operation), on Arm.
 *   Makes the call with the callee-saved registers of harness_trampoline (call.c), and puts them back
 *   there. It trusts no register and not even SP afterwards. An emulator's log is counted from the
 *   call in here to its return. The C library branches on alignment, so the callee's SP is always a
 *   multiple of 256. */
    .text
    .global harness_jump
    .type harness_jump, %function
#ifdef __aarch64__
    .macro exchange move
    .irp k, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
    \move x\k, [x9, #8 * (\k - 17)]
    .endr
    .irp k, 8, 9, 10, 11, 12, 13, 14, 15
    \move d\k, [x9, #8 * (\k + 5)]
    .endr
    .endm

harness_jump:
    sub sp, sp, #176
    mov x9, sp
    str x30, [x9]
    exchange str
    adrp x9, harness_trampoline
    add x9, x9, :lo12:harness_trampoline
    mov x10, sp
    str x10, [x9]
    sub x10, x10, #256
    and sp, x10, #-256
    exchange ldr
    ldp x3, x4, [x0, #40]
    ldp x1, x2, [x0, #24]
    ldp x10, x0, [x0, #8]
    blr x10
    adrp x9, harness_trampoline
    add x9, x9, :lo12:harness_trampoline
    exchange str
    mov x10, sp
    str x10, [x9, #8]
    ldr x9, [x9]
    mov sp, x9
    exchange ldr
    ldr x30, [sp]
    add sp, sp, #176
    ret
#else
    .syntax unified
    .arm
harness_jump:
    push {r4-r11, lr}
    vpush {d8-d15}
    ldr r12, =harness_trampoline
    str sp, [r12], #8
    sub r1, sp, #256
    bic sp, r1, #255
    ldr r1, [r0, #24]
    str r1, [sp]
    ldm r12!, {r4-r11}
    vldm r12, {d8-d15}
    ldr r12, [r0, #4]
    add r0, r0, #8
    ldm r0, {r0-r3}
    blx r12
    ldr r1, =harness_trampoline
    str sp, [r1, #4]
    ldr sp, [r1], #8
    stm r1!, {r4-r11}
    vstm r1, {d8-d15}
    vpop {d8-d15}
    pop {r4-r11, pc}
#endif
    .ltorg
    .size harness_jump, . - harness_jump
    .section .note.GNU-stack, "", %progbits
