/* Which device answers at which address, and the state in which they start. */
#include "board.h"
#include "rcc.h"

const struct mapped_device device_map[] = {
    {0x50060800, 0x400, rng_device, RCC_AHB2ENR, 6},
    {UART_BASE, 0x400, early_usart_device, UART_BUS == 1 ? RCC_APB1ENR : RCC_APB2ENR,
     UART_CLOCK_BIT},
    {0x40007000, 0x400, pwr_device, RCC_APB1ENR, 28},
    {0x40020000, 0x400 * GPIO_PORTS, gpio_device, RCC_AHB1ENR, BIT_BY_PORT},
    {0x40023800, 0x400, rcc_device, ALWAYS_CLOCKED, 0},
    {0x40023C00, 0x400, flash_device, ALWAYS_CLOCKED, 0},
    {0xE0042000, 0x10, id_device, ALWAYS_CLOCKED, 0},
    {0},
};

const struct region populated[] = {
    {0x1FFF0000, 0x7A30},  {0x1FFFC000, 0x10},    {0x40000000, 0x7800}, {0x40010000, 0x4C00},
    {0x40020000, 0x60000}, {0x50000000, 0x60C00}, {0xA0000000, 0x1000}, {0},
};

void chip_reset(struct board *b, uint64_t rng_seed) {
    b->devices = (struct devices){
        .rcc = {[RCC_CR] = 0x83,
                [RCC_PLLCFGR] = 0x24003010,
                [RCC_AHB1ENR] = 1 << 20,
                [RCC_CSR] = 0x0E000000},
        .pwr = {1 << 14},
        .rng.state = rng_seed,
    };
}
