/* A CW308T target has one clock, which the ChipWhisperer gives it, and reports on PA9. */
#ifndef PKM4_STM32_CHIPWHISPERER_H
#define PKM4_STM32_CHIPWHISPERER_H

#define NO_CLOCK "no clock comes from the ChipWhisperer; set the CW308's jumper J3 to HS2/OUT"

enum { CLOCK_HZ = 7372800, SERIAL_PIN = 9 };
/* As in pqm4, the F415's PLL serves only the RNG, and gives it 17.2 MHz. */
enum { PLL_M = 12, PLL_N = 196, PLL_P = 4, PLL_Q = 7 };

#endif
