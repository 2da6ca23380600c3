/* What the HALs that use a user's copy of libopencm3 (make OPENCM3_DIR=...) share. They read the
 * RNG with rng_fill, since rng_get_random_blocking waits without limit and costs a call a word. */
#ifndef PKM4_STM32_OPENCM3_H
#define PKM4_STM32_OPENCM3_H

#include "../stm32.h"

#include <libopencm3/stm32/flash.h>
#include <libopencm3/stm32/gpio.h>
#include <libopencm3/stm32/rcc.h>
#include <libopencm3/stm32/usart.h>

static inline void start_oscillator(enum rcc_osc oscillator) {
    rcc_osc_on(oscillator);
    rcc_wait_for_osc_ready(oscillator);
}

/* The library takes the USART's rate from these. No bus is divided. */
static inline void note_core_clock(uint32_t hz) {
    rcc_ahb_frequency = rcc_apb1_frequency = rcc_apb2_frequency = hz;
}

static inline void start_serial(uint32_t usart, uint32_t port, uint16_t pin, uint8_t function) {
    usart_set_baudrate(usart, BAUD);
    usart_set_mode(usart, USART_MODE_TX);
    usart_enable(usart);
    gpio_set_af(port, function, pin);
    gpio_mode_setup(port, GPIO_MODE_AF, GPIO_PUPD_PULLUP, pin);
}

#ifdef STM32L4
/* At 16 MHz * n / r, from the HSI16, which the core must run from now. */
static inline void run_from_pll(uint32_t n, uint32_t r, uint32_t wait_states) {
    rcc_osc_off(RCC_PLL);
    while (rcc_is_osc_ready(RCC_PLL)) {
    }
    rcc_set_main_pll(RCC_PLLCFGR_PLLSRC_HSI16, 1, n, 0, 0, r / 2 - 1);
    start_oscillator(RCC_PLL);
    flash_set_ws(wait_states);
    rcc_set_sysclk_source(RCC_CFGR_SW_PLL);
    rcc_wait_for_sysclk_status(RCC_PLL);
    note_core_clock(16000000 * n / r);
}

static inline void run_from_hsi(void) {
    start_oscillator(RCC_HSI16);
    rcc_set_sysclk_source(RCC_CFGR_SW_HSI16);
    rcc_wait_for_sysclk_status(RCC_HSI16);
    note_core_clock(16000000);
    flash_prefetch_enable();
    flash_icache_enable();
    flash_dcache_enable();
}
#endif

#endif
