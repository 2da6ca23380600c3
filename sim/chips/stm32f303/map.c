/* Which device answers at which address, and the state in which they start. */
#include "board.h"
#include "rcc.h"

const struct mapped_device device_map[] = {
    {0x40013800, 0x400, usart_device, RCC_APB2ENR, 14},
    {0x40007000, 0x400, pwr_device, RCC_APB1ENR, 28},
    {0x48000000, 0x400 * 6, gpio_device, RCC_AHBENR, BIT_BY_PORT + 17},
    {0x40021000, 0x400, rcc_device, ALWAYS_CLOCKED, 0},
    {0x40022000, 0x400, flash_device, ALWAYS_CLOCKED, 0},
    {0xE0042000, 0x10, id_device, ALWAYS_CLOCKED, 0},
    {0},
};

const struct region populated[] = {
    {0x1FFFD800, 0x2010},
    {0x40000000, 0x7800},
    {0x40010000, 0x4C00},
    {0x40020000, 0x4400},
    {0x48000000, 0x1800},
    {0x50000000, 0x800},
    {0},
};

void chip_reset(struct board *b, uint64_t rng_seed) {
    (void)rng_seed;
    b->devices = (struct devices){
        .rcc = {[RCC_CR] = 0x83, [RCC_AHBENR] = 0x14, [RCC_CSR] = 0x0C000000}, .acr = 0x30};
}

void chip_check_bank_clock(struct board *b, uint32_t address) {
    (void)b, (void)address; /* its memories are always clocked */
}
