/* USART2 sends on PA2 or PD5. */
#include "board.h"

const char *uart_pin_fault(const struct devices *d) {
    bool is_routed = gpio_is_routed(d->gpio[0], 2, 7) || gpio_is_routed(d->gpio[3], 5, 7);
    return is_routed ? NULL : UART_NAME " is given data, but neither PA2 nor PD5 is its pin";
}
