/* The STM32F4 Discovery through libopencm3. */
#include "../../processors/cortex-m4/stm32/opencm3.h"

#include "clock_plan.h"

#include <libopencm3/stm32/rng.h>

void board_setup(enum clock_mode clock) {
    const struct clock_plan plan = clock_plan(clock);
    struct rcc_clock_scale scale = rcc_hse_8mhz_3v3[RCC_CLOCK_3V3_168MHZ];
    scale.plln = plan.n;
    scale.pllp = plan.p;
    scale.pllq = plan.q;
    scale.ppre1 = plan.apb1;
    scale.ppre2 = plan.apb2;
    scale.flash_config = FLASH_ACR_DCEN | FLASH_ACR_ICEN | plan.wait_states;
    scale.ahb_frequency = plan.hz;
    scale.apb1_frequency = plan.hz / plan.apb1_divider;
    scale.apb2_frequency = 2 * scale.apb1_frequency;
    rcc_clock_setup_pll(&scale);
    flash_prefetch_enable();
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
