/* The state of the whole board, and what its parts ask of each other. */
#ifndef SIM_BOARD_H
#define SIM_BOARD_H

#include "core/core.h"
#include "observers/observers.h"
#include "peripherals/peripherals.h"
#include "sim.h"
#include "timing/timing.h"

#include <string.h>

enum {
    FLASH_BASE = 0x08000000,
    FLASH_SIZE = 1024 * 1024,
    CCM_BASE = 0x10000000,
    CCM_SIZE = 64 * 1024,
    SRAM_BASE = 0x20000000,
    SRAM1_SIZE = 112 * 1024,
    SRAM_SIZE = 128 * 1024,
    MAX_BREAKPOINTS = 16,
};

struct memory {
    uint8_t sram[SRAM_SIZE], ccm[CCM_SIZE], flash[FLASH_SIZE];
};

struct board {
    struct core core;
    uint64_t cycles;
    uint64_t deadline; /* the cycle at which an interrupt may next become pending */
    bool attention;    /* leave the block after this instruction, and look for exceptions */

    /* The block under way */
    struct insn *untimed; /* its first instruction that is not yet in `cycles` */
    uint64_t signature;   /* a hash of all that made it take other than its usual time */

    enum sim_stop stop;
    struct sim_event event;
    uint32_t breakpoints[MAX_BREAKPOINTS];
    unsigned breakpoint_count;
    const uint8_t *stack_limit;

    struct pipeline pipeline;
    struct flash_port flash_port;
    struct exceptions exceptions;
    struct peripherals peripherals;
    struct call_stack calls;
    struct markers markers;
    struct profile *profile;
    bool profiling;
    struct taint *taint;

    struct memory memory;
    struct blocks blocks;
};

/* The host is little-endian, like the chip; sim.c asserts it. */
static inline uint32_t get_bytes(const uint8_t *from, unsigned size) {
    uint32_t value = 0;
    memcpy(&value, from, size);
    return value;
}

static inline enum bank bank_of(uint32_t address) {
    if (address >= SRAM_BASE) {
        return address < SRAM_BASE + SRAM1_SIZE  ? BANK_SRAM1
               : address < SRAM_BASE + SRAM_SIZE ? BANK_SRAM2
                                                 : BANK_PERIPHERAL;
    }
    return address < CCM_BASE ? BANK_FLASH : BANK_CCM;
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

/* Notes that this run of the block differs from its usual timing in the way that `how` names. */
static inline void note_variation(struct board *b, const struct insn *i, unsigned how) {
    uint64_t mixed = (b->signature ^ ((uint64_t)i->pc << 8 | how)) * UINT64_C(0x9E3779B97F4A7C15);
    b->signature = mixed ^ mixed >> 29;
}

/* Ends sim_run after the instruction under way. The first reason wins. */
void stop(struct board *b, enum sim_stop why, const char *cause);
void stop_at(struct board *b, enum sim_stop why, const char *cause, uint32_t address);

#endif
