/* Finds the device at an address, and what of GPIO, flash and the UARTs is alike on every chip. */
#include "board.h"

enum { GPIO_MODER, GPIO_IDR = 4, GPIO_ODR, GPIO_BSRR, GPIO_AFRL = 8, ALTERNATE_FUNCTION = 2 };

static bool has_clock(const struct board *b, const struct mapped_device *d, uint32_t offset) {
    unsigned bit = d->clock_bit == BIT_BY_PORT ? offset / 0x400 : d->clock_bit;
    return d->clock_word == ALWAYS_CLOCKED || b->devices.rcc[d->clock_word] >> bit & 1;
}

bool chip_device(struct board *b, struct access *a) {
    for (const struct mapped_device *d = device_map; d->size; d++) {
        a->offset = a->address - d->base;
        if (a->offset >= d->size) {
            continue;
        }
        if (has_clock(b, d, a->offset)) {
            return d->answer(b, a);
        }
        stop_at(b, SIM_REFUSED, "a peripheral is used without its clock", a->address);
        a->value = 0;
        return true;
    }
    return false;
}

bool chip_is_populated(uint32_t address) {
    const struct region *r = populated;
    while (r->size && address - r->base >= r->size) {
        r++;
    }
    return r->size;
}

bool gpio_device(struct board *b, struct access *a) {
    uint32_t *port = b->devices.gpio[a->offset / 0x400], word = a->offset % 0x400 / 4;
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

bool gpio_is_routed(const uint32_t *port, unsigned pin, unsigned function) {
    return (port[GPIO_MODER] >> 2 * pin & 3) == ALTERNATE_FUNCTION &&
           (port[GPIO_AFRL + pin / 8] >> 4 * (pin % 8) & 15) == function;
}

bool flash_access_control(struct board *b, struct access *a, uint32_t latency) {
    if (a->offset != 0) {
        return false;
    }
    plain_register(a, &b->devices.acr, 0x1F00 | latency);
    if (a->write) {
        b->flash_port = (struct flash_port){
            .wait_states = a->value & latency,
            .prefetch = a->value >> 8 & 1,
            .instruction_cache = a->value >> 9 & 1,
            .data_cache = a->value >> 10 & 1,
        };
        refill_pipeline(b, b->core.r[PC]); /* remembered timings do not track the fetch address */
    }
    return true;
}

uint32_t uart_status(const struct board *b) {
    return (b->cycles >= b->serial.empty_at ? UART_TXE : 0) |
           (b->cycles >= b->serial.complete_at ? UART_TC : 0);
}

/* TXEIE and TCIE lie in CR1 where TXE and TC lie in the status register. */
uint64_t uart_update(struct board *b, uint32_t control, unsigned interrupt) {
    uint32_t wanted = control & (UART_TXE | UART_TC);
    if (wanted & uart_status(b)) {
        b->exceptions.pending[FIRST_IRQ + interrupt] |=
            !b->exceptions.active[FIRST_IRQ + interrupt];
        return NEVER;
    }
    return wanted & UART_TXE ? b->serial.empty_at : wanted ? b->serial.complete_at : NEVER;
}
