/* The STM32F407, as the Discovery wires it. */
#ifndef SIM_CHIP_H
#define SIM_CHIP_H

#include "family.h"

#define CHIP_NAME "STM32F407"
#define UART_NAME "USART2"

enum { HSE_HZ = 8000000 };
enum { UART_BASE = 0x40004400, UART_BUS = 1, UART_CLOCK_BIT = 17, UART_INTERRUPT = 38 };

#endif
