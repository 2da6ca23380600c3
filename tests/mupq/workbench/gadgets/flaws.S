@ Each function takes two shares at r0 and room for two words at r1. It starts with the shares in r4
@ and r5, zero in ip, and nothing of them on any port or bus. Its flaw is on the line that says so.
.syntax unified

.macro flush
    ldr ip, [sp]
    str ip, [sp]
    mov ip, #0
.endm

.macro gadget name
.global \name
.type \name, %function
\name:
    push {r4-r7, lr}
    ldr r4, [r0]
    flush
    ldr r5, [r0, #4]
    flush
.endm

.macro done
    flush
    pop {r4-r7, pc}
.endm

gadget sound
    str r4, [r1]
    flush
    str r5, [r1, #4]
    done

gadget weight
    eor r6, r4, r5 @ flaw of weight
    done

gadget register
    mov r4, r5 @ flaw of register
    done

gadget port_A
    and r6, r4, #0
    and r7, r5, #0 @ flaw of port_A
    done

gadget port_B
    and r6, ip, r4
    and r7, ip, r5 @ flaw of port_B
    done

gadget result
    eor r6, r4, ip
    eor r7, ip, r5 @ flaw of result
    done

gadget bus
    ldr r6, [r0]
    str r5, [r1] @ flaw of bus
    done

gadget load
    ldr r6, [r0]
    mov ip, #0
    str ip, [r1]
    ldr r7, [r0, #4] @ flaw of load
    done

gadget store
    str r4, [r1]
    ldr ip, [sp]
    str r5, [r1, #4] @ flaw of store
    done

gadget memory
    str r5, [r0] @ flaw of memory
    done

gadget flags
    movs r6, r4
    flush
    movs r7, r5 @ flaw of flags
    done

gadget branches
    cmp r4, #0
    blt 1f @ flaw of branches
    nop
1:  done

gadget stores_if
    cmp r4, #0
    it lt
    strlt ip, [r1] @ flaw of stores_if
    done

@ All the traces with a fixed secret go one way, and the random ones the other.
gadget branches_on_zero
    cmp r4, r5
    beq 1f @ flaw of branches_on_zero
    nop
1:  done

@ Its shares are 16 bits each, and add up to the secret modulo 3329.
gadget adds_up
    uxth r6, r4
    flush
    lsr r7, r4, #16
    flush
    add r6, r7 @ flaw of adds_up
    done
