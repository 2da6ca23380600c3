    .syntax unified
    .thumb
    .global planted
    .type planted, %function
planted:
    ldrb r3, [r1]
    vmov s3, r3
    vmov r2, s3
    cmp r2, #7
    it eq
    ldreq r3, [r0]
    movs r0, #0
    bx lr
