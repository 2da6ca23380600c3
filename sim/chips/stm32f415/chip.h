/* The STM32F415 of a CW308T, whose clock comes from the ChipWhisperer. */
#ifndef SIM_CHIP_H
#define SIM_CHIP_H

#include "family.h"

#define CHIP_NAME "STM32F415"
#define UART_NAME "USART1"

enum { HSE_HZ = 7372800 };
enum { UART_BASE = 0x40011000, UART_BUS = 2, UART_CLOCK_BIT = 4, UART_INTERRUPT = 37 };

#endif
