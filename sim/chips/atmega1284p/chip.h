/* The ATmega1284P. Its timers and first USART are the core's, in io.c. */
#ifndef SIM_CHIP_H
#define SIM_CHIP_H

#define CHIP_NAME "ATmega1284P"
#define FLASH_SIZE_TEXT "128 KiB"

enum {
    FLASH_SIZE = 128 << 10,
    RAM_START = 0x100,
    RAM_SIZE = 16 << 10,
    ELF_ARCHITECTURE = 51, /* avr51 */
};

#endif
