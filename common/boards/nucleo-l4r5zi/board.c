/* The Nucleo-L4R5ZI, straight from its registers, with pqm4's clocks. */
#include "../../processors/cortex-m4/stm32.h"

#define RCC_CR REGISTER(0x40021000)
#define RCC_CFGR REGISTER(0x40021008)
#define RCC_PLLCFGR REGISTER(0x4002100C)
#define RCC_AHB2ENR REGISTER(0x4002104C)
#define RCC_APB1ENR1 REGISTER(0x40021058)
#define RCC_APB1ENR2 REGISTER(0x4002105C)
#define RCC_CCIPR REGISTER(0x40021088)
#define RCC_CRRCR REGISTER(0x40021098)
#define PWR_CR2 REGISTER(0x40007004)
#define PWR_CR5 REGISTER(0x40007080)
#define FLASH_ACR REGISTER(0x40022000)
#define GPIOG_MODER REGISTER(0x48001800)
#define GPIOG_AFRL REGISTER(0x48001820)
#define LPUART1_CR1 REGISTER(0x40008000)
#define LPUART1_BRR REGISTER(0x4000800C)
#define LPUART1_ISR REGISTER(0x4000801C)
#define LPUART1_TDR REGISTER(0x40008028)
#define RNG_CR REGISTER(0x50060800)

enum { HSI_ON = 1 << 8, HSI_READY = 1 << 10, PLL_ON = 1 << 24, PLL_READY = 1 << 25 };
enum { USE_HSI = 1, USE_PLL = 3, AHB_HALVED = 8 << 4, PLL_FROM_HSI = 2, PLL_R_ON = 1 << 24 };
enum { HSI_HZ = 16000000, PREFETCH_AND_CACHES = 0x700, TXE = 1 << 7, NORMAL_REGULATOR = 1 << 8 };

/* The core clock is 16 MHz * n / r. */
struct clock_plan {
    uint32_t n, r, wait_states;
};

/* The line takes its clock from the HSI, so it works whatever becomes of the PLL. */
static void start_serial(void) {
    PWR_CR2 |= 1 << 9; /* port G has a supply of its own */
    enable_clock(&RCC_AHB2ENR, 6);
    enable_clock(&RCC_APB1ENR2, 0);
    RCC_CCIPR = 2 << 10; /* which also gives the RNG the 48 MHz oscillator */
    LPUART1_CR1 = 0;
    LPUART1_BRR = (256ull * HSI_HZ + BAUD / 2) / BAUD;
    LPUART1_CR1 = 1 << 3 | 1;                            /* sending, and on */
    GPIOG_AFRL = (GPIOG_AFRL & 0x0FFFFFFF) | 8u << 28;   /* PG7 is LPUART1's TX, */
    GPIOG_MODER = (GPIOG_MODER & ~(3u << 14)) | 2 << 14; /* and driven by it */
}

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

static void start_pll(struct clock_plan plan) {
    RCC_CR &= ~PLL_ON;
    while (RCC_CR & PLL_READY) {
    }
    RCC_PLLCFGR = PLL_FROM_HSI | plan.n << 8 | PLL_R_ON | (plan.r / 2 - 1) << 25;
    RCC_CR |= PLL_ON;
    await(&RCC_CR, PLL_READY, "the PLL does not lock");
    FLASH_ACR = PREFETCH_AND_CACHES | plan.wait_states;
    (void)FLASH_ACR; /* the latency must be in force before the clock rises */

    /* Above 80 MHz, the bus must run at half speed for a microsecond first. */
    switch_clock(AHB_HALVED | USE_PLL);
    for (volatile unsigned cycles = 0; cycles < 64; cycles++) {
    }
    switch_clock(USE_PLL);
}

void board_setup(enum clock_mode clock) {
    RCC_CR |= HSI_ON;
    while (!(RCC_CR & HSI_READY)) { /* without it there is no line to complain on */
    }
    switch_clock(USE_HSI);
    enable_clock(&RCC_APB1ENR1, 28);
    start_serial();
    PWR_CR5 = clock == CLOCK_FAST ? 0 : NORMAL_REGULATOR; /* above 80 MHz it must boost */
    start_pll(clock == CLOCK_FAST ? (struct clock_plan){15, 2, 5} : (struct clock_plan){10, 8, 0});
    RCC_CRRCR = 1;
    await(&RCC_CRRCR, 2, "the 48 MHz oscillator does not start");
    enable_clock(&RCC_AHB2ENR, 18);
    RNG_CR = 1 << 2;
    cycles_start();
}

void board_put(char c) {
    while (!(LPUART1_ISR & TXE)) {
    }
    LPUART1_TDR = (uint8_t)c;
}

int board_random(uint8_t *out, size_t size) {
    return rng_fill(&RNG_CR, out, size);
}

void board_halt(void) {
    for (;;) { /* not WFI, which can keep a debug probe from connecting */
    }
}
