    .syntax unified
    .thumb
    .global planted
    .type planted, %function
planted:
    sub sp, #4000
    str r0, [sp]
    add sp, #4000
    movs r0, #0
    bx lr
