/* The AVR's two memories in one address space, as avr-gcc and GDB have them: flash from zero, and
 * data from DATA_BASE. */
#ifndef SIM_ADDRESSES_H
#define SIM_ADDRESSES_H

#include "chip.h"

#include <stddef.h>
#include <stdint.h>

#define ELF_MACHINE_NAME "an AVR processor"

enum { ELF_MACHINE = 83, FLASH_BASE = 0, DATA_BASE = 0x800000 };

/* A slot for each word of flash, and one for anywhere else. */
enum { FLASH_WORDS = FLASH_SIZE / 2, CODE_SLOTS = FLASH_WORDS + 1 };

struct memory {
    uint8_t flash[FLASH_SIZE], ram[RAM_SIZE];
};

static inline uint32_t code_slot(uint32_t pc) {
    return pc < FLASH_SIZE ? pc / 2 : CODE_SLOTS - 1;
}

/* NULL unless all of it lies in one memory. */
static inline uint8_t *memory_at(struct memory *memory, uint32_t address, uint32_t size) {
    uint32_t in_ram = address - DATA_BASE - RAM_START;
    return (uint64_t)in_ram + size <= RAM_SIZE      ? memory->ram + in_ram
           : (uint64_t)address + size <= FLASH_SIZE ? memory->flash + address
                                                    : NULL;
}

#endif
