/* LPUART1 sends on PG7 to the Nucleo's ST-LINK. */
#include "board.h"
#include "rcc.h"

const char *uart_pin_fault(const struct devices *d) {
    enum { PORT_G = 6, PORT_G_SUPPLY = 1 << 9 };
    if (!gpio_is_routed(d->gpio[PORT_G], 7, 8)) {
        return UART_NAME " is given data, but PG7 is not its pin";
    }
    if (!(d->pwr[PWR_CR2] & PORT_G_SUPPLY)) {
        return UART_NAME " is given data, but port G has no supply (PWR_CR2's IOSV)";
    }
    return NULL;
}
