@ For the fault campaigns. Each comment gives the outcome of skipping that instruction.
.syntax unified

@ Copies the word at r0 to r1 and returns 0 if it is 42, and else returns 1.
.global admits
.type admits, %function
admits:
    push {r4, lr}   @ crash
    movs r4, #0     @ no effect
    ldr r2, [r0]    @ no effect
    movs r0, #1     @ another return value
    cmp r2, #42     @ no effect
    bne 1f          @ another return value
    str r2, [r1]
    movs r0, #0
1:  pop {r4, pc}    @ crash

.global selects
.type selects, %function
selects:
    movs r1, #1     @ other output
    cmp r1, #1      @ other output
    ite eq          @ other output
    addeq r1, #2    @ other output
    addne r1, #4    @ no effect
    str r1, [r0]    @ other output
    b 1f            @ crash
    udf 0
1:  bx lr           @ crash
    udf 0

@ Skipping the first instruction makes it run for 2^32 turns. It also counts its calls.
.global loops
.type loops, %function
loops:
    movs r0, #200
1:  subs r0, #1
    bne 1b
    ldr r1, =counter
    ldr r0, [r1]
    adds r0, #1
    str r0, [r1]
    bx lr

.global refuses_early
.type refuses_early, %function
refuses_early:
    cbz r0, 2f
    mov r0, #0x10000
1:  subs r0, #1
    bne 1b
    movs r0, #1
2:  bx lr
    udf 0
