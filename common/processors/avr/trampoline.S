; void harness_jump(void)
;   Makes the call that harness_trampoline (call.c) describes. It trusts no register and not even SP
;   afterwards. The cycles reported are those from harness_clock_start up to harness_clock_stop,
;   without those from harness_clock_pause up to harness_clock_resume. The profiler watches the same
;   labels. No interrupt is ever enabled, so SP can be written a byte at a time.

#include <avr/io.h>

#define SAVED_REGISTERS 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 28, 29

    .equ FUNCTION, harness_trampoline + 8
    .equ STACK, harness_trampoline + 10
    .equ HARNESS_SP, harness_trampoline + 12
    .equ ENDED, harness_trampoline + 14
    .equ SAVED, harness_trampoline + 16

    .macro load low, from
    lds \low, \from
    lds \low + 1, \from + 1
    .endm

    .macro store to, low
    sts \to, \low
    sts \to + 1, \low + 1
    .endm

    .macro exchange_sp keep_at, take_from
    in r26, _SFR_IO_ADDR(SPL)
    in r27, _SFR_IO_ADDR(SPH)
    store \keep_at, 26
    load 26, \take_from
    out _SFR_IO_ADDR(SPH), r27
    out _SFR_IO_ADDR(SPL), r26
    .endm

    .section .text.harness_jump, "ax"
    .global harness_jump, harness_clock_start, harness_clock_stop
    .type harness_jump, @function
harness_jump:
    ldi r30, lo8(SAVED)
    ldi r31, hi8(SAVED)
    .irp k, SAVED_REGISTERS
    push \k
    ld \k, Z+
    .endr
    exchange_sp HARNESS_SP, STACK
    .irp k, 0, 2, 4, 6
    load (24 - \k), harness_trampoline + \k
    .endr
    load 30, FUNCTION
harness_clock_start:
    load 26, TCNT1
    store cycles_clock, 26
#ifdef __AVR_HAVE_EIJMP_EICALL__
    eicall
#else
    icall
#endif
harness_clock_stop:
    load 26, TCNT1
    store ENDED, 26
    store harness_trampoline, 24
    exchange_sp STACK, HARNESS_SP
    ldi r30, lo8(SAVED)
    ldi r31, hi8(SAVED)
    .irp k, SAVED_REGISTERS, 1
    st Z+, \k
    .endr
    clr r1
    .irp k, 29, 28, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2
    pop \k
    .endr
    ret
    .size harness_jump, . - harness_jump

; The linker sends every call of randombytes here, so that its time is not counted.
    .section .text.__wrap_PQCLEAN_randombytes, "ax"
    .global __wrap_PQCLEAN_randombytes, harness_clock_pause, harness_clock_resume
    .type __wrap_PQCLEAN_randombytes, @function
__wrap_PQCLEAN_randombytes:
    nop                           ; so that a profile has entered it when it pauses
harness_clock_pause:
    load 20, TCNT1
    call harness_draw
harness_clock_resume:
    load 20, TCNT1
    store cycles_clock, 20
    ret
    .size __wrap_PQCLEAN_randombytes, . - __wrap_PQCLEAN_randombytes
