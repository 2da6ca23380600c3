/* The ATmega2560. Its timers and first USART are the core's, in io.c. */
#ifndef SIM_CHIP_H
#define SIM_CHIP_H

#define CHIP_NAME "ATmega2560"
#define FLASH_SIZE_TEXT "256 KiB"

enum {
    FLASH_SIZE = 256 << 10,
    RAM_START = 0x200,
    RAM_SIZE = 8 << 10,
    ELF_ARCHITECTURE = 6, /* avr6 */
};

#endif
