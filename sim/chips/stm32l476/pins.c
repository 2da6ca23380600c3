/* USART2 sends on PA2 to the Nucleo's ST-LINK. */
#include "board.h"

const char *uart_pin_fault(const struct devices *d) {
    return gpio_is_routed(d->gpio[0], 2, 7) ? NULL
                                            : UART_NAME " is given data, but PA2 is not its pin";
}
