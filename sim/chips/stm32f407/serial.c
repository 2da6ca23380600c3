/* USART2, sending on PA2 or PD5. Nothing is ever received. */
#include "board.h"
#include "rcc.h"

enum { SR, DR, BRR, CR1 };
enum { TE = 1 << 3, UE = 1 << 13, OVER8 = 1 << 15, PIN_FUNCTION = 7, USART2_INTERRUPT = 38 };

static void send(struct board *b, const struct access *a) {
    const struct devices *d = &b->devices;
    uint32_t control = d->uart[CR1], rate = d->uart[BRR];
    if ((control & (UE | TE)) != (UE | TE) || !rate) {
        stop_at(b, SIM_REFUSED, "USART2 is given data before it is set up", a->address);
    } else if (!gpio_is_routed(d->gpio[0], 2, PIN_FUNCTION) &&
               !gpio_is_routed(d->gpio[3], 5, PIN_FUNCTION)) {
        stop_at(b, SIM_REFUSED, "USART2 is given data, but neither PA2 nor PD5 is its pin",
                a->address);
    } else {
        uint64_t bus_cycles = control & OVER8 ? rate >> 4 << 3 | (rate & 7) : rate;
        serial_send(b, (uint8_t)a->value, bus_cycles * apb_divider(d->rcc[RCC_CFGR] >> 10 & 7));
    }
}

bool uart_device(struct board *b, struct access *a) {
    unsigned word = a->offset / 4;
    if (word == SR) {
        a->value = uart_status(b);
        if (!a->write) {
            serial_skip_polls(b);
        }
        return true;
    }
    if (word == DR) {
        if (a->write) {
            send(b, a);
        }
        a->value = 0;
        return true;
    }
    return word < UART_WORDS && plain_register(a, &b->devices.uart[word], 0xFFFF);
}

uint64_t chip_update_interrupts(struct board *b) {
    return uart_update(b, b->devices.uart[CR1], USART2_INTERRUPT);
}
