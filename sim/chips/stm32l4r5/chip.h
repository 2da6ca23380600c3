/* The STM32L4R5's memories, and what the core must know of the chip (ST's stm32l4r5xx.h). */
#ifndef SIM_CHIP_H
#define SIM_CHIP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CHIP_NAME "STM32L4R5"
#define FLASH_SIZE_TEXT "2 MiB"

enum {
    FLASH_BASE = 0x08000000,
    FLASH_SIZE = 2048 * 1024,
    SRAM_BASE = 0x20000000,
    SRAM2_BASE = 0x20030000,
    SRAM3_BASE = 0x20040000,
    SRAM_SIZE = 640 * 1024,
    SRAM2_ALIAS = 0x10000000,
    SRAM2_SIZE = SRAM3_BASE - SRAM2_BASE,
    USUAL_BANK_BASE = SRAM3_BASE, /* the bank that the interpreter reaches fastest */
    USUAL_BANK_SIZE = SRAM_BASE + SRAM_SIZE - SRAM3_BASE,
};
/* In two banks, as the chip is delivered, flash gives 64 bits at a time. */
enum { FLASH_LINE = 8, INSTRUCTION_LINES = 1024 / FLASH_LINE, DATA_LINES = 256 / FLASH_LINE };
enum { INTERRUPTS = 95, SYSTICK_CALIBRATION = 0x40003A97 }; /* 14999, not exact */

enum bank { BANK_SRAM1, BANK_SRAM2, BANK_SRAM3, BANK_FLASH, BANK_PERIPHERAL };

struct memory {
    uint8_t sram[SRAM_SIZE], flash[FLASH_SIZE];
};

static inline enum bank bank_of(uint32_t address) {
    if (address >= SRAM_BASE) {
        return address < SRAM2_BASE              ? BANK_SRAM1
               : address < SRAM3_BASE            ? BANK_SRAM2
               : address < SRAM_BASE + SRAM_SIZE ? BANK_SRAM3
                                                 : BANK_PERIPHERAL;
    }
    return address < SRAM2_ALIAS ? BANK_FLASH : BANK_SRAM2;
}

/* Nothing published times SRAM2 at its alias, so it takes the slower reading there too. */
static inline bool bank_is_slow(enum bank bank) {
    return bank == BANK_SRAM2 || bank == BANK_SRAM3;
}

static inline bool bank_holds_code(enum bank bank) {
    return bank != BANK_PERIPHERAL;
}

static inline bool bank_has_a_clock_switch(enum bank bank) {
    (void)bank;
    return false;
}

/* The bytes behind [address, address + size), or NULL if they are not all in one memory. */
static inline uint8_t *memory_at(struct memory *memory, uint32_t address, uint32_t size) {
    if ((uint64_t)(address - SRAM_BASE) + size <= SRAM_SIZE) {
        return memory->sram + (address - SRAM_BASE);
    }
    if ((uint64_t)(address - SRAM2_ALIAS) + size <= SRAM2_SIZE) {
        return memory->sram + (SRAM2_BASE - SRAM_BASE) + (address - SRAM2_ALIAS);
    }
    uint32_t offset = address & ~(uint32_t)FLASH_BASE; /* flash is mirrored at address 0 */
    return (uint64_t)offset + size <= FLASH_SIZE ? memory->flash + offset : NULL;
}

#endif
