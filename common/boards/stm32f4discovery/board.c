/* The STM32F4 Discovery, straight from its registers. */
#include "../../processors/cortex-m4/stm32/f4.h"
#include "clock_plan.h"

enum { PREFETCH_AND_CACHES = 0x700 };

static void start_serial(uint32_t bus_hz) {
    enable_clock(&RCC_AHB1ENR, 0);
    enable_clock(&RCC_APB1ENR, 17);
    f4_usart_start(USART2, bus_hz);
    route_pin(GPIOA, 2, 7);
}

void board_setup(enum clock_mode clock) {
    const struct clock_plan plan = clock_plan(clock);
    run_from_hsi();
    start_oscillator(HSE_ON, "the 8 MHz crystal does not start");
    enable_clock(&RCC_APB1ENR, 28);
    PWR_CR |= 1 << 14; /* voltage scale 1 */
    start_pll(8, plan.n, plan.p, plan.q);
    RCC_CFGR = plan.apb1 << 10 | plan.apb2 << 13;
    FLASH_ACR = PREFETCH_AND_CACHES | plan.wait_states;
    (void)FLASH_ACR; /* the latency must be in force before the clock rises */
    switch_clock(USE_PLL);
    start_serial(plan.hz / plan.apb1_divider);
    start_rng();
    cycles_start();
}

void board_put(char c) {
    f4_usart_put(USART2, c);
}

int board_random(uint8_t *out, size_t size) {
    return rng_fill(&RNG_CR, out, size);
}
