/* The CW308T-STM32F415, straight from its registers. */
#include "../../processors/cortex-m4/stm32/chipwhisperer.h"
#include "../../processors/cortex-m4/stm32/f4.h"

static void start_serial(uint32_t bus_hz) {
    enable_clock(&RCC_AHB1ENR, 0);
    enable_clock(&RCC_APB2ENR, 4);
    f4_usart_start(USART1, bus_hz);
    route_pin(GPIOA, SERIAL_PIN, 7);
}

void board_setup(enum clock_mode clock) {
    (void)clock;
    run_from_hsi();
    RCC_CR &= ~HSE_ON;
    RCC_CR |= HSE_BYPASS;
    start_oscillator(HSE_ON, NO_CLOCK);
    start_pll(PLL_M, PLL_N, PLL_P, PLL_Q);
    switch_clock(USE_HSE);
    FLASH_ACR = 0;
    start_serial(CLOCK_HZ);
    start_rng();
    cycles_start();
}

void board_put(char c) {
    f4_usart_put(USART1, c);
}

int board_random(uint8_t *out, size_t size) {
    return rng_fill(&RNG_CR, out, size);
}
