/* The Nucleo-L476RG, with pqm4's clocks. It has no HSI48, so the MSI clocks its RNG. */
#include "../../processors/cortex-m4/stm32/l4.h"

enum { GPIOA = 0x48000000, USART2 = 0x40004400 };
enum { MSI_READY = 2, MSI_RANGE = 0xF0, MSI_AT_48_MHZ = 11 << 4 | 8 | 1, CCIPR_MSI = 3 };

static void start_serial(void) {
    enable_clock(&RCC_AHB2ENR, 0);
    enable_clock(&RCC_APB1ENR1, 17);
    usart_start(USART2, baud_divisor(HSI_HZ));
    route_pin(GPIOA, 2, 7);
}

void board_setup(enum clock_mode clock) {
    run_from_hsi();
    RCC_CCIPR = CCIPR_HSI << 2 | CCIPR_MSI << 26;
    start_serial();
    if (clock == CLOCK_FAST) {
        run_from_pll(10, 2, 4);
    } else {
        FLASH_ACR = PREFETCH_AND_CACHES;
    }
    RCC_CR = (RCC_CR & ~MSI_RANGE) | MSI_AT_48_MHZ;
    await(&RCC_CR, MSI_READY, "the 48 MHz oscillator does not start");
    start_rng();
    cycles_start();
}

void board_put(char c) {
    usart_put(USART2, c);
}

int board_random(uint8_t *out, size_t size) {
    return rng_fill(&RNG_CR, out, size);
}
