/* The CW308T-STM32F3, straight from its registers. It has no random number generator. */
#include "../../processors/cortex-m4/stm32/chipwhisperer.h"
#include "../../processors/cortex-m4/stm32/serial.h"

#define RCC_CR REGISTER(0x40021000)
#define RCC_CFGR REGISTER(0x40021004)
#define RCC_AHBENR REGISTER(0x40021014)
#define RCC_APB2ENR REGISTER(0x40021018)

enum { GPIOA = 0x48000000, USART1 = 0x40013800, HSI_HZ = 8000000 };
enum { HSE_ON = 1 << 16, HSE_READY = 1 << 17, HSE_BYPASS = 1 << 18, USE_HSE = 1 };

static void start_serial(uint32_t bus_hz) {
    enable_clock(&RCC_AHBENR, 17);
    enable_clock(&RCC_APB2ENR, 14);
    usart_start(USART1, baud_divisor(bus_hz));
    route_pin(GPIOA, SERIAL_PIN, 7);
}

void board_setup(enum clock_mode clock) {
    (void)clock;
    RCC_CR &= ~HSE_ON;
    RCC_CR |= HSE_BYPASS;
    RCC_CR |= HSE_ON;
    for (unsigned polls = 0; !(RCC_CR & HSE_READY); polls++) {
        if (polls == MOST_POLLS) {
            start_serial(HSI_HZ);
            serial_fatal(NO_CLOCK);
        }
    }
    RCC_CFGR = USE_HSE;
    while ((RCC_CFGR >> 2 & 3) != USE_HSE) {
    }
    start_serial(CLOCK_HZ);
    cycles_start();
}

void board_put(char c) {
    usart_put(USART1, c);
}

int board_random(uint8_t *out, size_t size) {
    return generator_draw(out, size);
}
