/* The STM32F4 Discovery, straight from its registers (ST's RM0090). */
#include "clock_plan.h"

#define RCC_CR REGISTER(0x40023800)
#define RCC_PLLCFGR REGISTER(0x40023804)
#define RCC_CFGR REGISTER(0x40023808)
#define RCC_AHB1ENR REGISTER(0x40023830)
#define RCC_AHB2ENR REGISTER(0x40023834)
#define RCC_APB1ENR REGISTER(0x40023840)
#define PWR_CR REGISTER(0x40007000)
#define FLASH_ACR REGISTER(0x40023C00)
#define GPIOA_MODER REGISTER(0x40020000)
#define GPIOA_PUPDR REGISTER(0x4002000C)
#define GPIOA_AFRL REGISTER(0x40020020)
#define USART2_SR REGISTER(0x40004400)
#define USART2_DR REGISTER(0x40004404)
#define USART2_BRR REGISTER(0x40004408)
#define USART2_CR1 REGISTER(0x4000440C)
#define RNG_CR REGISTER(0x50060800)

enum { HSI_ON = 1, HSE_ON = 1 << 16, PLL_ON = 1 << 24, FROM_HSE = 1 << 22, USE_PLL = 2 };
enum { HSI_HZ = 16000000, PREFETCH_AND_CACHES = 0x700, TXE = 1 << 7 };

static void start_serial(uint32_t bus_hz) {
    enable_clock(&RCC_AHB1ENR, 0);
    enable_clock(&RCC_APB1ENR, 17);
    USART2_BRR = (bus_hz + BAUD / 2) / BAUD;
    USART2_CR1 = 1 << 13 | 1 << 3;                 /* on, and sending */
    GPIOA_AFRL = (GPIOA_AFRL & ~0xF00u) | 7 << 8;  /* PA2 is USART2's TX, */
    GPIOA_PUPDR = (GPIOA_PUPDR & ~0x30u) | 1 << 4; /* pulled up, */
    GPIOA_MODER = (GPIOA_MODER & ~0x30u) | 2 << 4; /* and driven by it */
}

/* Each ready bit lies just above its switch. The core still runs from the HSI here. */
static void start_oscillator(uint32_t on, const char *failure) {
    RCC_CR |= on;
    for (unsigned polls = 0; !(RCC_CR & on << 1); polls++) {
        if (polls == MOST_POLLS) {
            start_serial(HSI_HZ);
            serial_fatal(failure);
        }
    }
}

static void switch_clock(uint32_t source) {
    RCC_CFGR = (RCC_CFGR & ~3u) | source;
    while ((RCC_CFGR >> 2 & 3) != source) {
    }
}

void board_setup(enum clock_mode clock) {
    const struct clock_plan plan = clock_plan(clock);
    start_oscillator(HSI_ON, "the internal oscillator does not start");
    switch_clock(0);
    RCC_CFGR = 0;
    RCC_CR &= ~PLL_ON;
    start_oscillator(HSE_ON, "the 8 MHz crystal does not start");
    enable_clock(&RCC_APB1ENR, 28);
    PWR_CR |= 1 << 14; /* voltage scale 1 */
    RCC_PLLCFGR = (RCC_PLLCFGR & 0xF0BC8000) | 8 | plan.n << 6 | (plan.p / 2 - 1) << 16 | FROM_HSE |
                  plan.q << 24;
    start_oscillator(PLL_ON, "the PLL does not lock");
    RCC_CFGR = plan.apb1 << 10 | plan.apb2 << 13;
    FLASH_ACR = PREFETCH_AND_CACHES | plan.wait_states;
    (void)FLASH_ACR; /* the latency must be in force before the clock rises */
    switch_clock(USE_PLL);
    start_serial(plan.hz / plan.apb1_divider);
    enable_clock(&RCC_AHB2ENR, 6);
    RNG_CR = 1 << 2;
    cycles_start();
}

void board_put(char c) {
    while (!(USART2_SR & TXE)) {
    }
    USART2_DR = (uint8_t)c;
}

int board_random(uint8_t *out, size_t size) {
    return rng_fill(&RNG_CR, out, size);
}

void board_halt(void) {
    for (;;) { /* not WFI, which can keep a debug probe from connecting */
    }
}
