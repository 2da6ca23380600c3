/* What the boards with an STM32L4 share, straight from its registers. Their serial line takes its
 * clock from the HSI, so it works whatever becomes of the PLL. */
#ifndef PKM4_STM32_L4_H
#define PKM4_STM32_L4_H

#include "serial.h"

#define RCC_CR REGISTER(0x40021000)
#define RCC_CFGR REGISTER(0x40021008)
#define RCC_PLLCFGR REGISTER(0x4002100C)
#define RCC_AHB2ENR REGISTER(0x4002104C)
#define RCC_APB1ENR1 REGISTER(0x40021058)
#define RCC_APB1ENR2 REGISTER(0x4002105C)
#define RCC_CCIPR REGISTER(0x40021088)
#define FLASH_ACR REGISTER(0x40022000)
#define RNG_CR REGISTER(0x50060800)

enum { HSI_ON = 1 << 8, HSI_READY = 1 << 10, PLL_ON = 1 << 24, PLL_READY = 1 << 25 };
enum { USE_HSI = 1, USE_PLL = 3, AHB_HALVED = 8 << 4, PLL_FROM_HSI = 2, PLL_R_ON = 1 << 24 };
enum { HSI_HZ = 16000000, PREFETCH_AND_CACHES = 0x700, CCIPR_HSI = 2 };

static void await(const volatile uint32_t *word, uint32_t ready, const char *failure) {
    for (unsigned polls = 0; !(*word & ready); polls++) {
        if (polls == MOST_POLLS) {
            serial_fatal(failure);
        }
    }
}

static void switch_clock(uint32_t configuration) {
    RCC_CFGR = configuration;
    while ((RCC_CFGR >> 2 & 3) != (configuration & 3)) {
    }
}

static void run_from_hsi(void) {
    RCC_CR |= HSI_ON;
    while (!(RCC_CR & HSI_READY)) { /* without it there is no line to complain on */
    }
    switch_clock(USE_HSI);
}

/* At 16 MHz * n / r. */
static void run_from_pll(uint32_t n, uint32_t r, uint32_t wait_states) {
    RCC_CR &= ~PLL_ON;
    while (RCC_CR & PLL_READY) {
    }
    RCC_PLLCFGR = PLL_FROM_HSI | n << 8 | PLL_R_ON | (r / 2 - 1) << 25;
    RCC_CR |= PLL_ON;
    await(&RCC_CR, PLL_READY, "the PLL does not lock");
    FLASH_ACR = PREFETCH_AND_CACHES | wait_states;
    (void)FLASH_ACR; /* the latency must be in force before the clock rises */

    /* Above 80 MHz, the bus must run at half speed for a microsecond first. */
    switch_clock(AHB_HALVED | USE_PLL);
    for (volatile unsigned cycles = 0; cycles < 64; cycles++) {
    }
    switch_clock(USE_PLL);
}

static void start_rng(void) {
    enable_clock(&RCC_AHB2ENR, 18);
    RNG_CR = 1 << 2;
}

#endif
