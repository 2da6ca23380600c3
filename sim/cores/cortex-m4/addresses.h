/* The addresses of code, for the observers. chip.h has those of data. */
#ifndef SIM_ADDRESSES_H
#define SIM_ADDRESSES_H

#include "chip.h"

#define ELF_MACHINE_NAME "a 32-bit little-endian ARM processor"

enum { ELF_MACHINE = 40 };

/* A slot for each halfword of flash and SRAM, and one for anywhere else. */
enum { CODE_SLOTS = (FLASH_SIZE + SRAM_SIZE) / 2 + 1 };

static inline uint32_t code_slot(uint32_t pc) {
    return bank_of(pc) == BANK_FLASH    ? pc % FLASH_SIZE / 2
           : pc - SRAM_BASE < SRAM_SIZE ? (FLASH_SIZE + pc - SRAM_BASE) / 2
                                        : CODE_SLOTS - 1;
}

#endif
