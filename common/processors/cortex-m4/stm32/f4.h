/* What the boards with an STM32F4 share, straight from its registers (ST's RM0090). */
#ifndef PKM4_STM32_F4_H
#define PKM4_STM32_F4_H

#include "serial.h"

#define RCC_CR REGISTER(0x40023800)
#define RCC_PLLCFGR REGISTER(0x40023804)
#define RCC_CFGR REGISTER(0x40023808)
#define RCC_AHB1ENR REGISTER(0x40023830)
#define RCC_AHB2ENR REGISTER(0x40023834)
#define RCC_APB1ENR REGISTER(0x40023840)
#define RCC_APB2ENR REGISTER(0x40023844)
#define PWR_CR REGISTER(0x40007000)
#define FLASH_ACR REGISTER(0x40023C00)
#define RNG_CR REGISTER(0x50060800)

enum { GPIOA = 0x40020000, USART1 = 0x40011000, USART2 = 0x40004400 };
enum { HSI_HZ = 16000000, HSI_ON = 1, HSE_ON = 1 << 16, HSE_BYPASS = 1 << 18, PLL_ON = 1 << 24 };
enum { USE_HSI, USE_HSE, USE_PLL };

static void start_serial(uint32_t bus_hz); /* the board's */

static inline void f4_usart_start(uint32_t usart, uint32_t bus_hz) {
    enum { BRR = 8, CR1 = 0xC };
    REGISTER(usart + BRR) = (bus_hz + BAUD / 2) / BAUD;
    REGISTER(usart + CR1) = 1 << 13 | 1 << 3; /* on, and sending */
}

static inline void f4_usart_put(uint32_t usart, char c) {
    enum { SR = 0, DR = 4 };
    while (!(REGISTER(usart + SR) & TXE)) {
    }
    REGISTER(usart + DR) = (uint8_t)c;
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

/* A flasher may have left any clock running. */
static void run_from_hsi(void) {
    start_oscillator(HSI_ON, "the internal oscillator does not start");
    switch_clock(USE_HSI);
    RCC_CFGR = 0;
    RCC_CR &= ~PLL_ON;
}

/* From the HSE. The core can have HSE / m * n / p, and the RNG has HSE / m * n / q. */
static void start_pll(uint32_t m, uint32_t n, uint32_t p, uint32_t q) {
    enum { FROM_HSE = 1 << 22 };
    RCC_PLLCFGR = (RCC_PLLCFGR & 0xF0BC8000) | m | n << 6 | (p / 2 - 1) << 16 | FROM_HSE | q << 24;
    start_oscillator(PLL_ON, "the PLL does not lock");
}

static void start_rng(void) {
    enable_clock(&RCC_AHB2ENR, 6);
    RNG_CR = 1 << 2;
}

#endif
