/* What the STM32 chips have in common: devices behind the clock switches of RCC. */
#ifndef SIM_DEVICES_H
#define SIM_DEVICES_H

#include "peripherals/peripherals.h"

enum { GPIO_PORTS = 9, GPIO_WORDS = 10, RCC_WORDS = 40, PWR_WORDS = 33 };

struct uart {
    uint32_t control, rate, others[3];
};

struct devices {
    uint32_t rcc[RCC_WORDS], pwr[PWR_WORDS], acr, gpio[GPIO_PORTS][GPIO_WORDS];
    struct uart uart;
    struct {
        uint32_t control;
        uint64_t state, ready_at;
    } rng;
};

/* Each family's map.c lists these. Both lists end with an entry of size zero. */
enum { ALWAYS_CLOCKED = 0, BIT_BY_PORT = 32 }; /* the latter is added to the first port's bit */

struct mapped_device {
    uint32_t base, size;
    device *answer;
    unsigned clock_word, clock_bit; /* of RCC */
};

struct region {
    uint32_t base, size;
};

extern const struct mapped_device device_map[];
extern const struct region populated[]; /* where the chip has registers or factory data at all */

/* Each family's clocks.c supplies these. */
device rcc_device, pwr_device;
uint32_t core_hz(const struct board *b);
uint32_t uart_hz(const struct board *b); /* zero without a clock */
uint32_t rng_hz(const struct board *b);  /* likewise */

/* Each chip's pins.c supplies this: why the UART's output would not leave the chip, or NULL. */
const char *uart_pin_fault(const struct devices *d);

device gpio_device, rng_device, flash_device, id_device;
device early_usart_device, usart_device, lpuart_device; /* the F4 has the early layout */
bool gpio_is_routed(const uint32_t *port, unsigned pin, unsigned function);
/* Stops the run if the core's clock is too fast for the chip, or for the flash's wait states. */
void check_speed(struct board *b, const struct access *a);

/* The prescalers' codes in RCC_CFGR. */
static inline unsigned ahb_shift(unsigned code) {
    return code < 8 ? 0 : code < 12 ? code - 7 : code - 6;
}

static inline unsigned apb_divider(unsigned code) {
    return code < 4 ? 1 : 1u << (code - 3);
}

#endif
