/* A pin for the serial line, and the USART of every STM32 here but the F4. */
#ifndef PKM4_STM32_SERIAL_H
#define PKM4_STM32_SERIAL_H

#include "../stm32.h"

enum { TXE = 1 << 7 };

static inline void set_field(uint32_t address, unsigned width, unsigned index, uint32_t value) {
    uint32_t mask = ((1u << width) - 1) << width * index;
    REGISTER(address) = (REGISTER(address) & ~mask) | value << width * index;
}

/* Gives the pin to an alternate function, with a pull-up. */
static inline void route_pin(uint32_t port, unsigned pin, unsigned function) {
    enum { MODER = 0, PUPDR = 0xC, AFRL = 0x20 };
    set_field(port + AFRL + pin / 8 * 4, 4, pin % 8, function);
    set_field(port + PUPDR, 2, pin, 1);
    set_field(port + MODER, 2, pin, 2);
}

static inline uint32_t baud_divisor(uint64_t hz) {
    return (uint32_t)((hz + BAUD / 2) / BAUD);
}

static inline void usart_start(uint32_t usart, uint32_t divisor) {
    enum { CR1 = 0, BRR = 0xC };
    REGISTER(usart + CR1) = 0;
    REGISTER(usart + BRR) = divisor;
    REGISTER(usart + CR1) = 1 << 3 | 1; /* sending, and on */
}

static inline void usart_put(uint32_t usart, char c) {
    enum { ISR = 0x1C, TDR = 0x28 };
    while (!(REGISTER(usart + ISR) & TXE)) {
    }
    REGISTER(usart + TDR) = (uint8_t)c;
}

#endif
