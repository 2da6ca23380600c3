    .syntax unified
    .thumb
    .global planted
    .type planted, %function
planted:
    movs r7, #0
    movs r0, #0
    bx lr
