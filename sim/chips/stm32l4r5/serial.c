/* LPUART1, sending on PG7 to the Nucleo's ST-LINK. Nothing is ever received. */
#include "board.h"
#include "rcc.h"

enum { CR1, CR2, CR3, BRR, ISR = 7, ICR, TDR = 10 };
enum { UE = 1, TE = 1 << 3, TE_ACKNOWLEDGED = 1 << 21, LEAST_RATE = 0x300 };
enum { PORT_G = 6, PIN = 7, PIN_FUNCTION = 8, PORT_G_SUPPLY = 1 << 9, LPUART1_INTERRUPT = 70 };

static bool is_sending(const struct devices *d) {
    return (d->uart[CR1] & (UE | TE)) == (UE | TE);
}

static void send(struct board *b, const struct access *a) {
    const struct devices *d = &b->devices;
    uint64_t rate = d->uart[BRR], hz = lpuart_hz(b);
    if (!is_sending(d) || rate < LEAST_RATE || !hz) {
        stop_at(b, SIM_REFUSED, "LPUART1 is given data before it is set up", a->address);
    } else if (!gpio_is_routed(d->gpio[PORT_G], PIN, PIN_FUNCTION)) {
        stop_at(b, SIM_REFUSED, "LPUART1 is given data, but PG7 is not its pin", a->address);
    } else if (!(d->pwr[PWR_CR2] & PORT_G_SUPPLY)) {
        stop_at(b, SIM_REFUSED, "LPUART1 is given data, but port G has no supply (PWR_CR2's IOSV)",
                a->address);
    } else {
        serial_send(b, (uint8_t)a->value, rate * core_hz(b) / (256 * hz));
    }
}

bool uart_device(struct board *b, struct access *a) {
    struct devices *d = &b->devices;
    switch (a->offset / 4) {
    case CR1:
    case CR2:
    case CR3: return plain_register(a, &d->uart[a->offset / 4], UINT32_MAX);
    case BRR: return plain_register(a, &d->uart[BRR], d->uart[CR1] & UE ? 0 : 0xFFFFF);
    case ISR:
        a->value = uart_status(b) | (is_sending(d) ? TE_ACKNOWLEDGED : 0);
        if (!a->write) {
            serial_skip_polls(b);
        }
        return true;
    case ICR: return constant_register(a, 0);
    case TDR:
        if (a->write) {
            send(b, a);
        }
        return constant_register(a, 0);
    default: return false;
    }
}

uint64_t chip_update_interrupts(struct board *b) {
    return uart_update(b, b->devices.uart[CR1], LPUART1_INTERRUPT);
}
