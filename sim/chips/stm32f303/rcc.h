/* Words of the STM32F303's RCC. */
#ifndef SIM_RCC_H
#define SIM_RCC_H

enum { RCC_CR, RCC_CFGR, RCC_AHBENR = 5, RCC_APB2ENR, RCC_APB1ENR, RCC_BDCR, RCC_CSR };
enum { RCC_CFGR2 = 11, RCC_CFGR3, RCC_END };

#endif
