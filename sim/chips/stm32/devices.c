/* Finds the device at an address, and what of GPIO and flash is alike on every chip. */
#include "board.h"

#define TEXT(word) #word
#define TEXT_OF(macro) TEXT(macro)

enum { GPIO_MODER, GPIO_IDR = 4, GPIO_ODR, GPIO_BSRR, GPIO_AFRL = 8, ALTERNATE_FUNCTION = 2 };

static bool has_clock(const struct board *b, const struct mapped_device *d, uint32_t offset) {
    unsigned bit = d->clock_bit % BIT_BY_PORT + (d->clock_bit >= BIT_BY_PORT ? offset / 0x400 : 0);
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

void check_speed(struct board *b, const struct access *a) {
    if (core_hz(b) > MOST_MHZ * 1000000u) {
        stop_at(b, SIM_REFUSED, "the core clock is above " TEXT_OF(MOST_MHZ) " MHz", a->address);
    } else if (core_hz(b) > (b->flash_port.wait_states + 1) * MHZ_PER_WAIT_STATE * 1000000u) {
        stop_at(b, SIM_REFUSED, "too few flash wait states for the core clock", a->address);
    }
}

bool flash_device(struct board *b, struct access *a) {
    enum { INSTRUCTION_CACHE = 1 << 9, DATA_CACHE = 1 << 10 };
    if (a->offset != 0) {
        return false;
    }
    plain_register(a, &b->devices.acr, ACR_WRITABLE);
    if (a->write) {
        flash_configure(&b->flash_port, a->value & ACR_LATENCY, a->value & ACR_PREFETCH,
                        a->value & INSTRUCTION_CACHE, a->value & DATA_CACHE);
        refill_pipeline(b, b->core.r[PC]); /* without wait states, no fetch address is kept */
        check_speed(b, a);
    }
    return true;
}

bool id_device(struct board *b, struct access *a) {
    (void)b;
    return a->offset == 0 && constant_register(a, DEVICE_ID);
}
