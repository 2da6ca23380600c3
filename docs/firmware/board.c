/* The least that starts an STM32F407, at 16 MHz. Your firmware has its own. */
#include "board.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define CPACR REGISTER(0xE000ED88)
#define RCC_CR REGISTER(0x40023800)
#define RCC_PLLCFGR REGISTER(0x40023804)
#define RCC_AHB1ENR REGISTER(0x40023830)
#define RCC_AHB2ENR REGISTER(0x40023834)
#define RCC_APB1ENR REGISTER(0x40023840)
#define GPIOA_MODER REGISTER(0x40020000)
#define GPIOA_AFRL REGISTER(0x40020020)
#define USART2_SR REGISTER(0x40004400)
#define USART2_DR REGISTER(0x40004404)
#define USART2_BRR REGISTER(0x40004408)
#define USART2_CR1 REGISTER(0x4000440C)
#define RNG_CR REGISTER(0x50060800)
#define RNG_SR REGISTER(0x50060804)
#define RNG_DR REGISTER(0x50060808)

int main(void);

static void halt(void) {
    for (;;) {
    }
}

/* Nothing here or in the schemes has static variables, so there is no RAM to set up. */
void reset(void) {
#ifdef __ARM_FP
    CPACR |= 0xF << 20; /* the FPU, whose registers the assembly uses as scratch */
    __asm__ volatile("dsb; isb");
#endif

    RCC_AHB1ENR |= 1 << 0;                           /* GPIOA */
    RCC_AHB2ENR |= 1 << 6;                           /* RNG */
    RCC_APB1ENR |= 1 << 17;                          /* USART2 */
    RCC_PLLCFGR = 1 << 29 | 4 << 24 | 192 << 6 | 16; /* 16 MHz / 16 * 192 / 4, for the RNG */
    RCC_CR |= 1 << 24;
    while (!(RCC_CR & 1 << 25)) {
    }
    RNG_CR = 1 << 2;

    GPIOA_AFRL |= 7 << 8;
    GPIOA_MODER |= 2 << 4;
    USART2_BRR = (16000000 + 115200 / 2) / 115200;
    USART2_CR1 = 1 << 13 | 1 << 3;
    main();
    halt();
}

/* The top of the stack, and the handlers of reset, NMI and hard fault. */
__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {
    (void (*)(void))0x2001C000, reset, halt, halt};

void board_random(uint8_t *out, size_t size) {
    while (size--) {
        uint32_t status;
        do {
            status = RNG_SR;
            if (status & ~1u) {
                halt();
            }
        } while (!status);
        *out++ = (uint8_t)RNG_DR;
    }
}

static void put(char c) {
    while (!(USART2_SR & 1 << 7)) {
    }
    USART2_DR = (uint8_t)c;
}

void board_print(const char *name, const uint8_t *bytes, size_t size) {
    while (*name) {
        put(*name++);
    }
    put(' ');
    for (size_t k = 0; k < size; k++) {
        put("0123456789abcdef"[bytes[k] >> 4]);
        put("0123456789abcdef"[bytes[k] & 15]);
    }
    put('\n');
}
