/* The CW308T-STM32F415 through libopencm3. */
#include "../../processors/cortex-m4/stm32/opencm3.h"

#include "../../processors/cortex-m4/stm32/chipwhisperer.h"

#include <libopencm3/stm32/rng.h>

void board_setup(enum clock_mode clock) {
    (void)clock;
    rcc_osc_off(RCC_HSE);
    rcc_osc_bypass_enable(RCC_HSE);
    start_oscillator(RCC_HSE);
    rcc_set_sysclk_source(RCC_CFGR_SW_HSE);
    rcc_wait_for_sysclk_status(RCC_HSE);
    note_core_clock(CLOCK_HZ);
    rcc_osc_off(RCC_PLL);
    rcc_set_main_pll_hse(PLL_M, PLL_N, PLL_P, PLL_Q, 0);
    start_oscillator(RCC_PLL);
    rcc_periph_clock_enable(RCC_GPIOA);
    rcc_periph_clock_enable(RCC_USART1);
    start_serial(USART1, GPIOA, 1 << SERIAL_PIN, GPIO_AF7);
    rcc_periph_clock_enable(RCC_RNG);
    rng_enable();
    cycles_start();
}

void board_put(char c) {
    usart_send_blocking(USART1, (uint8_t)c);
}

int board_random(uint8_t *out, size_t size) {
    return rng_fill(&RNG_CR, out, size);
}
