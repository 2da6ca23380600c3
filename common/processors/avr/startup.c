/* The board and the C library. Every ATmega board is set up alike: 16 MHz, and USART0. */
#include "processor.h"

#include <avr/interrupt.h>
#include <stdio.h>

#define HERTZ 16000000UL
#define BAUD 38400UL

static int put_for_libc(char c, FILE *stream) {
    (void)stream;
    serial_write(&c, 1);
    return 0;
}

void libc_start(void) {
    static FILE stream = FDEV_SETUP_STREAM(put_for_libc, NULL, _FDEV_SETUP_WRITE);
    stdout = stderr = &stream;
}

void hal_setup(enum clock_mode clock) {
    (void)clock;
    UCSR0A = 0; /* a bootloader may have left the rate doubled */
    UBRR0 = HERTZ / (16 * BAUD) - 1;
    UCSR0B = 1 << TXEN0;
    libc_start();
    memory_guard_data();
    cycles_start();
}

void board_put(char c) {
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = c;
}

void interrupts_off(void) {
    cli();
}

void board_halt(void) {
    cli();
    for (;;) {
        __asm__ volatile("sleep");
    }
}

void exit(int status) {
    (void)status;
    serial_fatal("called exit or abort");
}

void abort(void) {
    exit(1);
}
