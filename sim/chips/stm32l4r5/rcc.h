/* Words of the STM32L4R5's RCC and PWR. */
#ifndef SIM_RCC_H
#define SIM_RCC_H

#include <stdint.h>

enum { RCC_CR, RCC_CFGR = 2, RCC_PLLCFGR, RCC_AHB1ENR = 18, RCC_AHB2ENR, RCC_APB1ENR1 = 22 };
enum { RCC_APB1ENR2 = 23, RCC_CCIPR = 34, RCC_BDCR = 36, RCC_CSR, RCC_CRRCR };
enum { PWR_CR1, PWR_CR2, PWR_SR2 = 5, PWR_CR5 = 32 };

struct board;

uint32_t lpuart_hz(const struct board *b); /* zero without a clock */

#endif
