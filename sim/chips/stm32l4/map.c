/* Which device answers at which address, and the state in which they start. */
#include "board.h"
#include "rcc.h"

const struct mapped_device device_map[] = {
    {0x50060800, 0x400, rng_device, RCC_AHB2ENR, 18},
    {UART_BASE, 0x400, UART_DEVICE, RCC_APB1ENR1 + UART_CLOCK_BIT / 32, UART_CLOCK_BIT % 32},
    {0x40007000, 0x400, pwr_device, RCC_APB1ENR1, 28},
    {0x48000000, 0x400 * GPIO_PORTS, gpio_device, RCC_AHB2ENR, BIT_BY_PORT},
    {0x40021000, 0x400, rcc_device, ALWAYS_CLOCKED, 0},
    {0x40022000, 0x400, flash_device, ALWAYS_CLOCKED, 0},
    {0xE0042000, 0x10, id_device, ALWAYS_CLOCKED, 0},
    {0},
};

const struct region populated[] = {
    {0x1FF00000, 0x1010},  {0x1FFF0000, 0x10000}, {0x40000000, 0x9800},
    {0x40010000, 0x6800},  {0x40020000, 0xBC00},  {0x48000000, 0x2400},
    {0x50000000, 0x62800}, {0xA0000000, 0x1800},  {0},
};

void chip_reset(struct board *b, uint64_t rng_seed) {
    b->devices = (struct devices){
        .rcc = {[RCC_CR] = 0x63,
                [RCC_PLLCFGR] = 0x1000,
                [RCC_AHB1ENR] = 1 << 8,
                [RCC_CSR] = 0x0C000600},
        .pwr = {[PWR_CR1] = 0x200, [PWR_CR5] = 0x100},
        .acr = 0x600,
        .rng.state = rng_seed,
    };
}

void chip_check_bank_clock(struct board *b, uint32_t address) {
    (void)b, (void)address; /* its memories are always clocked */
}
