/* Words of the STM32F4's RCC. */
#ifndef SIM_RCC_H
#define SIM_RCC_H

enum { RCC_CR, RCC_PLLCFGR, RCC_CFGR, RCC_AHB1ENR = 12, RCC_AHB2ENR, RCC_APB1ENR = 16 };
enum { RCC_APB2ENR = 17, RCC_CSR = 29, RCC_END = 34 };

#endif
