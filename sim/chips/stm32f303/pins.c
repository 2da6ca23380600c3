/* USART1 sends on PA9 to the ChipWhisperer. */
#include "board.h"

const char *uart_pin_fault(const struct devices *d) {
    return gpio_is_routed(d->gpio[0], 9, 7) ? NULL
                                            : UART_NAME " is given data, but PA9 is not its pin";
}
