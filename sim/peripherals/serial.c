/* GPIO, and USART2 sending on PA2 at its real speed. Nothing is ever received. */
#include "../board.h"

enum { GPIO_MODER, GPIO_IDR = 4, GPIO_ODR, GPIO_BSRR, GPIO_AFRL = 8, GPIO_WORDS = 10 };
enum { USART_SR, USART_DR, USART_BRR, USART_CR1, USART_WORDS = 7, USART2_IRQ = FIRST_IRQ + 38 };
enum { TC = 1 << 6, TXE = 1 << 7, TE = 1 << 3, UE = 1 << 13, OVER8 = 1 << 15, FRAME_BITS = 10 };

bool gpio_device(struct board *b, struct access *a) {
    uint32_t *port = b->peripherals.gpio[a->offset / 0x400], word = a->offset % 0x400 / 4;
    if (word == GPIO_BSRR) {
        if (a->write) {
            port[GPIO_ODR] = (port[GPIO_ODR] & ~(a->value >> 16)) | (a->value & 0xFFFF);
        }
        a->value = 0;
        return true;
    }
    port[GPIO_IDR] = port[GPIO_ODR];
    return word < GPIO_WORDS && plain_register(a, &port[word], UINT32_MAX);
}

static bool is_routed(const uint32_t *port, unsigned pin) {
    return (port[GPIO_MODER] >> 2 * pin & 3) == 2 && (port[GPIO_AFRL] >> 4 * pin & 15) == 7;
}

bool serial_is_full(const struct board *b) {
    return b->peripherals.usart.count > SERIAL_BUFFER - 64;
}

static uint32_t status(const struct board *b) {
    return (b->cycles >= b->peripherals.usart.empty_at ? TXE : 0) |
           (b->cycles >= b->peripherals.usart.complete_at ? TC : 0);
}

static void send(struct board *b, const struct access *a) {
    struct peripherals *p = &b->peripherals;
    uint32_t control = p->usart.registers[USART_CR1], rate = p->usart.registers[USART_BRR];
    if ((control & (UE | TE)) != (UE | TE) || !rate) {
        stop_at(b, SIM_REFUSED, "USART2 is given data before it is set up", a->address);
    } else if (!is_routed(p->gpio[0], 2) && !is_routed(p->gpio[3], 5)) {
        stop_at(b, SIM_REFUSED, "USART2 is given data, but neither PA2 nor PD5 is its pin",
                a->address);
    } else if (!(status(b) & TXE)) { /* overwrites the byte that was waiting */
        p->usart.sent[p->usart.count - (p->usart.count > 0)] = (uint8_t)a->value;
    } else if (p->usart.count < SERIAL_BUFFER) {
        uint64_t bit = (control & OVER8 ? rate >> 4 << 3 | (rate & 7) : rate) * apb1_divider(b);
        p->usart.empty_at = b->cycles > p->usart.complete_at ? b->cycles : p->usart.complete_at;
        p->usart.complete_at = p->usart.empty_at + FRAME_BITS * bit;
        p->usart.sent[p->usart.count++] = (uint8_t)a->value;
    }
}

bool usart_device(struct board *b, struct access *a) {
    unsigned word = a->offset / 4;
    if (word == USART_SR) {
        /* Firmware that finds the transmitter busy polls until it is not. Skip those polls, and
         * count their time, but never past an interrupt. */
        uint64_t until = b->peripherals.usart.empty_at;
        until = until < b->deadline ? until : b->deadline;
        a->value = status(b);
        if (!a->write && until > b->cycles) {
            spend_cycles(b, until - b->cycles);
            b->attention = true;
        }
        return true;
    }
    if (word == USART_DR) {
        if (a->write) {
            send(b, a);
        }
        a->value = 0;
        return true;
    }
    return word < USART_WORDS && plain_register(a, &b->peripherals.usart.registers[word], 0xFFFF);
}

/* TXEIE and TCIE lie in CR1 where TXE and TC lie in SR. */
uint64_t update_usart(struct board *b) {
    uint32_t wanted = b->peripherals.usart.registers[USART_CR1] & (TXE | TC);
    if (wanted & status(b)) {
        b->exceptions.pending[USART2_IRQ] |= !b->exceptions.active[USART2_IRQ];
        return NEVER;
    }
    return wanted & TXE ? b->peripherals.usart.empty_at
           : wanted     ? b->peripherals.usart.complete_at
                        : NEVER;
}
