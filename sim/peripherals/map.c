/* Which device answers at which address, and whether its clock is on. */
#include "../board.h"

enum { NO_CLOCK = RCC_CR, BY_PORT = 32 };

static const struct {
    uint32_t base, size;
    device *answer;
    unsigned clock_register, clock_bit;
} devices[] = {
    {0x50060800, 0x400, rng_device, RCC_AHB2ENR, 6},
    {0x40004400, 0x400, usart_device, RCC_APB1ENR, 17},
    {0x40007000, 0x400, pwr_device, RCC_APB1ENR, 28},
    {0x40020000, 0x400 * GPIO_PORTS, gpio_device, RCC_AHB1ENR, BY_PORT},
    {0x40023800, 0x400, rcc_device, NO_CLOCK, 0},
    {0x40023C00, 0x400, flash_device, NO_CLOCK, 0},
    {0xE0001000, 0x1000, dwt_device, NO_CLOCK, 0},
    {0xE000E010, 0x10, systick_device, NO_CLOCK, 0},
    {0xE000E100, 0x400, nvic_device, NO_CLOCK, 0},
    {0xE000ED00, 0x300, scb_device, NO_CLOCK, 0},
    {0xE0042000, 0x10, id_device, NO_CLOCK, 0},
};

/* Where the chip has registers or factory data at all; elsewhere an access is a bus error. */
static const uint32_t populated[][2] = {
    {0x1FFF0000, 0x1FFF7A30}, {0x1FFFC000, 0x1FFFC010}, {0x40000000, 0x40007800},
    {0x40010000, 0x40014C00}, {0x40020000, 0x40080000}, {0x50000000, 0x50060C00},
    {0xA0000000, 0xA0001000}, {0xE0000000, 0xE0100000},
};

void reset_peripherals(struct board *b, uint64_t rng_seed) {
    struct peripherals *p = &b->peripherals;
    memset(p, 0, sizeof *p);
    p->rcc[RCC_CR] = 0x83;
    p->rcc[RCC_PLLCFGR] = 0x24003010;
    p->rcc[RCC_AHB1ENR] = 1 << 20;
    p->rcc[RCC_CSR] = 0x0E000000;
    p->pwr = 1 << 14;
    p->dwt.control = 4u << 28;
    p->rng.state = rng_seed;
    b->flash_port = (struct flash_port){0};
    b->deadline = NEVER;
}

void update_interrupts(struct board *b) {
    uint64_t tick = update_systick(b), serial = update_usart(b);
    b->deadline = tick < serial ? tick : serial;
}

static bool dispatch(struct board *b, struct access *a) {
    for (size_t k = 0; k < sizeof devices / sizeof *devices; k++) {
        a->offset = a->address - devices[k].base;
        if (a->offset >= devices[k].size) {
            continue;
        }
        unsigned bit = devices[k].clock_bit == BY_PORT ? a->offset / 0x400 : devices[k].clock_bit;
        if (devices[k].clock_register == NO_CLOCK ||
            b->peripherals.rcc[devices[k].clock_register] >> bit & 1) {
            return devices[k].answer(b, a);
        }
        stop_at(b, SIM_REFUSED, "a peripheral is used without its clock", a->address);
        a->value = 0;
        return true;
    }
    return false;
}

bool access_peripheral(struct board *b, uint32_t address, unsigned size, uint32_t *value,
                       bool write) {
    unsigned shift = 8 * (address & 3);
    uint32_t mask = UINT32_MAX >> (32 - 8 * size) << shift;
    struct access a = {address & ~3u, 0, *value << shift & mask, mask, write};
    if (address >= 0xE0000000 && !b->core.ipsr && b->core.control & CONTROL_NPRIV) {
        return false;
    }
    b->attention |= write;
    if (dispatch(b, &a)) {
        *value = (a.value & mask) >> shift;
        return true;
    }
    for (size_t k = 0; k < sizeof populated / sizeof *populated; k++) {
        if (address >= populated[k][0] && address < populated[k][1]) {
            stop_at(b, SIM_UNMODELLED, "a register is not modelled", address);
            *value = 0;
            return true;
        }
    }
    return false;
}
