    .syntax unified
    .thumb
    .global planted
    .type planted, %function
planted:
    vmov s20, r0
    movs r0, #0
    bx lr
