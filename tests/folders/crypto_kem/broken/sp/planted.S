    .syntax unified
    .thumb
    .global planted
    .type planted, %function
planted:
    sub sp, #8
    movs r0, #0
    bx lr
