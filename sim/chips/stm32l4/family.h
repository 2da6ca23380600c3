/* What the STM32L4 chips have in common. Each chip.h gives the rest. */
#ifndef SIM_FAMILY_H
#define SIM_FAMILY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FLASH_BASE = 0x08000000, SRAM_BASE = 0x20000000 };
/* In two banks, as the chips are delivered, flash gives 64 bits at a time. */
enum { FLASH_LINE = 8, INSTRUCTION_LINES = 1024 / FLASH_LINE, DATA_LINES = 256 / FLASH_LINE };
enum { ACR_PREFETCH = 1 << 8, RNG_CYCLES = 42 }; /* for each word */

enum bank { BANK_SRAM1, BANK_SRAM2, BANK_SRAM3, BANK_FLASH, BANK_PERIPHERAL };

/* Nothing published times SRAM2 at 0x10000000, so it takes the slower reading there too. */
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

#endif
