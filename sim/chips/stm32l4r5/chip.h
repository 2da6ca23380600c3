/* The STM32L4R5's memories, and what the core must know of the chip (ST's stm32l4r5xx.h). */
#ifndef SIM_CHIP_H
#define SIM_CHIP_H

#include "family.h"

#define CHIP_NAME "STM32L4R5"
#define FLASH_SIZE_TEXT "2 MiB"
#define UART_NAME "LPUART1"
#define UART_DEVICE lpuart_device
/* ST asks for boost mode above 80 MHz, but pqm4 runs real boards at 120 MHz without it. */
#define MOST_MHZ 120

enum {
    FLASH_SIZE = 2048 * 1024,
    SRAM2_BASE = 0x20030000,
    SRAM3_BASE = 0x20040000,
    SRAM_SIZE = 640 * 1024,
    SRAM2_ALIAS = 0x10000000,
    SRAM2_SIZE = SRAM3_BASE - SRAM2_BASE,
    USUAL_BANK_BASE = SRAM3_BASE, /* the bank that the interpreter reaches fastest */
    USUAL_BANK_SIZE = SRAM_BASE + SRAM_SIZE - SRAM3_BASE,
};
enum { ACR_WRITABLE = 0x1F0F, ACR_LATENCY = 15, MHZ_PER_WAIT_STATE = 20 };
enum { DEVICE_ID = 0x10036470, HAS_HSI48 = true, HAS_BOOST_MODE = true };
enum { INTERRUPTS = 95, SYSTICK_CALIBRATION = 0x40003A97 }; /* 14999, not exact */
/* Its switch is a bit of APB1ENR1 and APB1ENR2 as one, and its source is a field of CCIPR. */
enum { UART_BASE = 0x40008000, UART_CLOCK_BIT = 32, UART_SOURCE_SHIFT = 10, UART_INTERRUPT = 70 };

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
