/* What the STM32 chips have in common: devices behind the clock switches of RCC. */
#ifndef SIM_DEVICES_H
#define SIM_DEVICES_H

#include "peripherals/peripherals.h"

enum { GPIO_PORTS = 9, GPIO_WORDS = 10, RCC_WORDS = 40, PWR_WORDS = 33, UART_WORDS = 7 };
enum { UART_TC = 1 << 6, UART_TXE = 1 << 7 };

struct devices {
    uint32_t rcc[RCC_WORDS], pwr[PWR_WORDS], acr, gpio[GPIO_PORTS][GPIO_WORDS], uart[UART_WORDS];
    struct {
        uint32_t control;
        uint64_t state, ready_at;
    } rng;
};

/* Each chip's map.c lists these. Both lists end with an entry of size zero. */
enum { ALWAYS_CLOCKED = 0, BIT_BY_PORT = 32 };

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

/* Each chip's clocks.c and serial.c supply these. */
device rcc_device, pwr_device, flash_device, uart_device;
uint32_t core_hz(const struct board *b);
uint32_t rng_hz(const struct board *b); /* zero without a clock */
extern const unsigned rng_cycles_per_word;

device gpio_device, rng_device;
bool gpio_is_routed(const uint32_t *port, unsigned pin, unsigned function);
/* FLASH_ACR, of which `latency` has the bits that count wait states. */
bool flash_access_control(struct board *b, struct access *a, uint32_t latency);

/* The prescalers' codes in RCC_CFGR. */
static inline unsigned ahb_shift(unsigned code) {
    return code < 8 ? 0 : code < 12 ? code - 7 : code - 6;
}

static inline unsigned apb_divider(unsigned code) {
    return code < 4 ? 1 : 1u << (code - 3);
}

/* The transmitter's TXE and TC. */
uint32_t uart_status(const struct board *b);
/* Makes the interrupt pending if it is due, and returns when it next can be. */
uint64_t uart_update(struct board *b, uint32_t control, unsigned interrupt);

#endif
