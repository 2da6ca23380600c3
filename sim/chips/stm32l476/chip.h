/* The STM32L476RG's memories, and what the core must know of the chip. */
#ifndef SIM_CHIP_H
#define SIM_CHIP_H

#include "family.h"

#define CHIP_NAME "STM32L476"
#define FLASH_SIZE_TEXT "1 MiB"
#define UART_NAME "USART2"
#define UART_DEVICE usart_device
#define MOST_MHZ 80

enum {
    FLASH_SIZE = 1024 * 1024,
    SRAM_SIZE = 96 * 1024,
    SRAM2_BASE = 0x10000000,
    SRAM2_SIZE = 32 * 1024,
    USUAL_BANK_BASE = SRAM_BASE, /* the bank that the interpreter reaches fastest */
    USUAL_BANK_SIZE = SRAM_SIZE,
};
enum { ACR_WRITABLE = 0x1F07, ACR_LATENCY = 7, MHZ_PER_WAIT_STATE = 16 };
enum { DEVICE_ID = 0x10076415, HAS_HSI48 = false, HAS_BOOST_MODE = false };
enum { INTERRUPTS = 82, SYSTICK_CALIBRATION = 0x4000270F }; /* 9999, not exact */
/* Its switch is a bit of APB1ENR1 and APB1ENR2 as one, and its source is a field of CCIPR. */
enum { UART_BASE = 0x40004400, UART_CLOCK_BIT = 17, UART_SOURCE_SHIFT = 2, UART_INTERRUPT = 38 };

struct memory {
    uint8_t sram[SRAM_SIZE], sram2[SRAM2_SIZE], flash[FLASH_SIZE];
};

static inline enum bank bank_of(uint32_t address) {
    if (address >= SRAM_BASE) {
        return address < SRAM_BASE + SRAM_SIZE ? BANK_SRAM1 : BANK_PERIPHERAL;
    }
    return address < SRAM2_BASE ? BANK_FLASH : BANK_SRAM2;
}

/* The bytes behind [address, address + size), or NULL if they are not all in one memory. */
static inline uint8_t *memory_at(struct memory *memory, uint32_t address, uint32_t size) {
    if ((uint64_t)(address - SRAM_BASE) + size <= SRAM_SIZE) {
        return memory->sram + (address - SRAM_BASE);
    }
    if ((uint64_t)(address - SRAM2_BASE) + size <= SRAM2_SIZE) {
        return memory->sram2 + (address - SRAM2_BASE);
    }
    uint32_t offset = address & ~(uint32_t)FLASH_BASE; /* flash is mirrored at address 0 */
    return (uint64_t)offset + size <= FLASH_SIZE ? memory->flash + offset : NULL;
}

#endif
