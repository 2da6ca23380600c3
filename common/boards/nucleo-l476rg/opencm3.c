/* The Nucleo-L476RG through libopencm3. */
#include "../../processors/cortex-m4/stm32/opencm3.h"

#include <libopencm3/stm32/rng.h>

void board_setup(enum clock_mode clock) {
    run_from_hsi();
    if (clock == CLOCK_FAST) {
        run_from_pll(10, 2, 4);
    }
    rcc_set_msi_range(RCC_CR_MSIRANGE_48MHZ);
    start_oscillator(RCC_MSI);
    rcc_set_clock48_source(RCC_CCIPR_CLK48SEL_MSI);
    rcc_periph_clock_enable(RCC_GPIOA);
    rcc_periph_clock_enable(RCC_USART2);
    start_serial(USART2, GPIOA, GPIO2, GPIO_AF7);
    rcc_periph_clock_enable(RCC_RNG);
    rng_enable();
    cycles_start();
}

void board_put(char c) {
    usart_send_blocking(USART2, (uint8_t)c);
}

int board_random(uint8_t *out, size_t size) {
    return rng_fill(&RNG_CR, out, size);
}
