/* The STM32F4 Discovery through a user's copy of libopencm3 (make OPENCM3_DIR=...). */
#include <libopencm3/stm32/flash.h>
#include <libopencm3/stm32/gpio.h>
#include <libopencm3/stm32/rcc.h>
#include <libopencm3/stm32/rng.h>
#include <libopencm3/stm32/usart.h>

#include "clock_plan.h"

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
    rcc_periph_clock_enable(RCC_RNG);
    usart_set_baudrate(USART2, BAUD);
    usart_set_mode(USART2, USART_MODE_TX);
    usart_enable(USART2);
    gpio_set_af(GPIOA, GPIO_AF7, GPIO2);
    gpio_mode_setup(GPIOA, GPIO_MODE_AF, GPIO_PUPD_PULLUP, GPIO2);
    rng_enable();
    cycles_start();
}

void board_put(char c) {
    usart_send_blocking(USART2, (uint8_t)c);
}

/* Not rng_get_random_blocking, which waits without limit and costs a call for each word. */
int board_random(uint8_t *out, size_t size) {
    return rng_fill(&RNG_CR, out, size);
}

void board_halt(void) {
    for (;;) {
    }
}
