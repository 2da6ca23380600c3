/* The Nucleo-L4R5ZI through libopencm3. */
#include "../../processors/cortex-m4/stm32/opencm3.h"

#include <libopencm3/stm32/pwr.h>
#include <libopencm3/stm32/rng.h>

void board_setup(enum clock_mode clock) {
    run_from_hsi();
    rcc_periph_clock_enable(RCC_PWR);
    PWR_CR2 |= PWR_CR2_IOSV; /* port G has a supply of its own */
    if (clock == CLOCK_FAST) {
        REGISTER(0x40007080) = 0; /* PWR_CR5, which the library lacks: the regulator must boost */
        run_from_pll(15, 2, 5);
    } else {
        run_from_pll(10, 8, 0);
    }
    start_oscillator(RCC_HSI48);
    rcc_set_clock48_source(RCC_CCIPR_CLK48SEL_HSI48);
    rcc_periph_clock_enable(RCC_GPIOG);
    rcc_periph_clock_enable(RCC_LPUART1);
    start_serial(LPUART1, GPIOG, GPIO7, GPIO_AF8);
    rcc_periph_clock_enable(RCC_RNG);
    rng_enable();
    cycles_start();
}

void board_put(char c) {
    usart_send_blocking(LPUART1, (uint8_t)c);
}

int board_random(uint8_t *out, size_t size) {
    return rng_fill(&RNG_CR, out, size);
}
