/* The Nucleo-L4R5ZI, with pqm4's clocks. */
#include "../../processors/cortex-m4/stm32/l4.h"

#define RCC_CRRCR REGISTER(0x40021098)
#define PWR_CR2 REGISTER(0x40007004)
#define PWR_CR5 REGISTER(0x40007080)

enum { GPIOG = 0x48001800, LPUART1 = 0x40008000, NORMAL_REGULATOR = 1 << 8 };

static void start_serial(void) {
    PWR_CR2 |= 1 << 9; /* port G has a supply of its own */
    enable_clock(&RCC_AHB2ENR, 6);
    enable_clock(&RCC_APB1ENR2, 0);
    usart_start(LPUART1, baud_divisor(256ull * HSI_HZ));
    route_pin(GPIOG, 7, 8);
}

void board_setup(enum clock_mode clock) {
    run_from_hsi();
    enable_clock(&RCC_APB1ENR1, 28);
    RCC_CCIPR = CCIPR_HSI << 10; /* which also gives the RNG the 48 MHz oscillator */
    start_serial();
    if (clock == CLOCK_FAST) {
        PWR_CR5 = 0; /* above 80 MHz the regulator must boost */
        run_from_pll(15, 2, 5);
    } else {
        PWR_CR5 = NORMAL_REGULATOR;
        run_from_pll(10, 8, 0);
    }
    RCC_CRRCR = 1;
    await(&RCC_CRRCR, 2, "the 48 MHz oscillator does not start");
    start_rng();
    cycles_start();
}

void board_put(char c) {
    usart_put(LPUART1, c);
}

int board_random(uint8_t *out, size_t size) {
    return rng_fill(&RNG_CR, out, size);
}
