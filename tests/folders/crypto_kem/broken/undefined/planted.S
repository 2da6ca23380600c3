    .syntax unified
    .thumb
    .global planted
    .type planted, %function
planted:
    udf #7
    movs r0, #0
    bx lr
