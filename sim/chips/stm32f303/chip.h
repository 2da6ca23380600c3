/* The STM32F303RC of a CW308T, whose clock comes from the ChipWhisperer. */
#ifndef SIM_CHIP_H
#define SIM_CHIP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CHIP_NAME "STM32F303"
#define FLASH_SIZE_TEXT "256 KiB"
#define UART_NAME "USART1"
#define MOST_MHZ 72

enum {
    FLASH_BASE = 0x08000000,
    FLASH_SIZE = 256 * 1024,
    CCM_BASE = 0x10000000,
    CCM_SIZE = 8 * 1024,
    SRAM_BASE = 0x20000000,
    SRAM_SIZE = 40 * 1024,
    USUAL_BANK_BASE = SRAM_BASE, /* the bank that the interpreter reaches fastest */
    USUAL_BANK_SIZE = SRAM_SIZE,
};
/* Its flash has no caches, and so no bits of ACR that would switch them on. */
enum { FLASH_LINE = 8, INSTRUCTION_LINES = 1, DATA_LINES = 1 };
enum { ACR_WRITABLE = 0x1F, ACR_LATENCY = 7, ACR_PREFETCH = 1 << 4, MHZ_PER_WAIT_STATE = 24 };
enum { HSE_HZ = 7372800, DEVICE_ID = 0x10036422, UART_INTERRUPT = 37 };
enum { RNG_CYCLES = 0 };                                    /* it has no generator */
enum { INTERRUPTS = 82, SYSTICK_CALIBRATION = 0x40002328 }; /* 9000, not exact */

enum bank { BANK_SRAM1, BANK_CCM, BANK_FLASH, BANK_PERIPHERAL };

struct memory {
    uint8_t sram[SRAM_SIZE], ccm[CCM_SIZE], flash[FLASH_SIZE];
};

static inline enum bank bank_of(uint32_t address) {
    if (address >= SRAM_BASE) {
        return address < SRAM_BASE + SRAM_SIZE ? BANK_SRAM1 : BANK_PERIPHERAL;
    }
    return address < CCM_BASE ? BANK_FLASH : BANK_CCM;
}

static inline bool bank_is_slow(enum bank bank) {
    (void)bank;
    return false;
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
    if ((uint64_t)(address - CCM_BASE) + size <= CCM_SIZE) {
        return memory->ccm + (address - CCM_BASE);
    }
    uint32_t offset = address & ~(uint32_t)FLASH_BASE; /* flash is mirrored at address 0 */
    return (uint64_t)offset + size <= FLASH_SIZE ? memory->flash + offset : NULL;
}

#endif
