/* The memories of the STM32F405, F407 and F415, and what the core must know of them (RM0090). */
#ifndef SIM_FAMILY_H
#define SIM_FAMILY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FLASH_SIZE_TEXT "1 MiB"
#define MOST_MHZ 168

enum {
    FLASH_BASE = 0x08000000,
    FLASH_SIZE = 1024 * 1024,
    CCM_BASE = 0x10000000,
    CCM_SIZE = 64 * 1024,
    SRAM_BASE = 0x20000000,
    SRAM1_SIZE = 112 * 1024,
    SRAM_SIZE = 128 * 1024,
    USUAL_BANK_BASE = SRAM_BASE, /* the bank that the interpreter reaches fastest */
    USUAL_BANK_SIZE = SRAM1_SIZE,
};
enum { FLASH_LINE = 16, INSTRUCTION_LINES = 64, DATA_LINES = 8 };
enum { ACR_WRITABLE = 0x1F07, ACR_LATENCY = 7, ACR_PREFETCH = 1 << 8, MHZ_PER_WAIT_STATE = 30 };
enum { DEVICE_ID = 0x10016413, RNG_CYCLES = 40 };           /* revision Z; for each word */
enum { INTERRUPTS = 82, SYSTICK_CALIBRATION = 0x4000493E }; /* 18750, not exact */

enum bank { BANK_SRAM1, BANK_SRAM2, BANK_CCM, BANK_FLASH, BANK_PERIPHERAL };

struct memory {
    uint8_t sram[SRAM_SIZE], ccm[CCM_SIZE], flash[FLASH_SIZE];
};

static inline enum bank bank_of(uint32_t address) {
    if (address >= SRAM_BASE) {
        return address < SRAM_BASE + SRAM1_SIZE  ? BANK_SRAM1
               : address < SRAM_BASE + SRAM_SIZE ? BANK_SRAM2
                                                 : BANK_PERIPHERAL;
    }
    return address < CCM_BASE ? BANK_FLASH : BANK_CCM;
}

static inline bool bank_is_slow(enum bank bank) {
    return bank == BANK_SRAM2;
}

static inline bool bank_holds_code(enum bank bank) {
    return bank != BANK_CCM;
}

static inline bool bank_has_a_clock_switch(enum bank bank) {
    return bank == BANK_CCM;
}

/* The bytes behind [address, address + size), or NULL if they are not all in one memory. */
static inline uint8_t *memory_at(struct memory *memory, uint32_t address, uint32_t size) {
    if ((uint64_t)(address - SRAM_BASE) + size <= SRAM_SIZE) {
        return memory->sram + (address - SRAM_BASE);
    }
    if ((uint64_t)(address - CCM_BASE) + size <= CCM_SIZE) {
        return memory->ccm + (address - CCM_BASE);
    }
    uint32_t offset = address & ~(uint32_t)FLASH_BASE; /* flash is mirrored at address 0 */
    return (uint64_t)offset + size <= FLASH_SIZE ? memory->flash + offset : NULL;
}

#endif
