    .syntax unified
    .thumb
    .global planted
    .type planted, %function
planted:
    adds r0, #1
    ldm r0, {r1, r2}
    movs r0, #0
    bx lr
