/* The UART that a board reports on, in ST's two layouts. Nothing is ever received. */
#include "board.h"

enum { TE = 1 << 3, TC = 1 << 6, TXE = 1 << 7, OVER8 = 1 << 15 };

/* In cycles of the UART's clock, times 256. Zero if the rate is not set. */
static uint64_t bit_time(const struct uart *u, bool is_low_power) {
    if (is_low_power) {
        return u->rate < 0x300 ? 0 : u->rate;
    }
    return 256 * (u->control & OVER8 ? u->rate >> 4 << 3 | (u->rate & 7) : u->rate);
}

static bool is_sending(const struct uart *u, uint32_t enable) {
    return (u->control & (enable | TE)) == (enable | TE);
}

static bool data_register(struct board *b, struct access *a, uint32_t enable, bool is_low_power) {
    const struct uart *u = &b->devices.uart;
    uint64_t time = bit_time(u, is_low_power), hz = uart_hz(b);
    const char *fault = is_sending(u, enable) && time && hz ? uart_pin_fault(&b->devices)
                                                            : UART_NAME
                            " is given data before it is set up";
    if (a->write && fault) {
        stop_at(b, SIM_REFUSED, fault, a->address);
    } else if (a->write) {
        serial_send(b, (uint8_t)a->value, time * core_hz(b) / (256 * hz));
    }
    return constant_register(a, 0);
}

static uint32_t status(const struct board *b) {
    return (b->cycles >= b->serial.empty_at ? TXE : 0) |
           (b->cycles >= b->serial.complete_at ? TC : 0);
}

static bool status_register(struct board *b, struct access *a, uint32_t more) {
    a->value = status(b) | more;
    if (!a->write) {
        serial_skip_polls(b);
    }
    return true;
}

bool early_usart_device(struct board *b, struct access *a) {
    enum { SR, DR, BRR, CR1, CR2, CR3, GTPR, UE = 1 << 13 };
    struct uart *u = &b->devices.uart;
    switch (a->offset / 4) {
    case SR: return status_register(b, a, 0);
    case DR: return data_register(b, a, UE, false);
    case BRR: return plain_register(a, &u->rate, 0xFFFF);
    case CR1: return plain_register(a, &u->control, 0xFFFF);
    case CR2 ... GTPR: return plain_register(a, &u->others[a->offset / 4 - CR2], 0xFFFF);
    default: return false;
    }
}

static bool later_layout(struct board *b, struct access *a, bool is_low_power) {
    enum { CR1, CR2, CR3, BRR, ISR = 7, ICR, TDR = 10, UE = 1, TE_ACKNOWLEDGED = 1 << 21 };
    struct uart *u = &b->devices.uart;
    uint32_t rate_bits = is_low_power ? 0xFFFFF : 0xFFFF;
    switch (a->offset / 4) {
    case CR1: return plain_register(a, &u->control, UINT32_MAX);
    case CR2 ... CR3: return plain_register(a, &u->others[a->offset / 4 - CR2], UINT32_MAX);
    case BRR: return plain_register(a, &u->rate, u->control & UE ? 0 : rate_bits);
    case ISR: return status_register(b, a, is_sending(u, UE) ? TE_ACKNOWLEDGED : 0);
    case ICR: return constant_register(a, 0);
    case TDR: return data_register(b, a, UE, is_low_power);
    default: return false;
    }
}

bool usart_device(struct board *b, struct access *a) {
    return later_layout(b, a, false);
}

bool lpuart_device(struct board *b, struct access *a) {
    return later_layout(b, a, true);
}

/* TXEIE and TCIE lie in CR1 where TXE and TC lie in the status register. */
uint64_t chip_update_interrupts(struct board *b) {
    uint32_t wanted = b->devices.uart.control & (TXE | TC);
    if (wanted & status(b)) {
        b->exceptions.pending[FIRST_IRQ + UART_INTERRUPT] |=
            !b->exceptions.active[FIRST_IRQ + UART_INTERRUPT];
        return NEVER;
    }
    return wanted & TXE ? b->serial.empty_at : wanted ? b->serial.complete_at : NEVER;
}
