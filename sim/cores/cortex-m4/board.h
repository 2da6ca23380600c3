/* The state of a board with a Cortex-M4, and what its parts ask of each other. The chip's folders
 * supply chip.h, devices.h and the functions at the end of peripherals/peripherals.h. */
#ifndef SIM_BOARD_H
#define SIM_BOARD_H

#include "chip.h"
#include "core/core.h"
#include "devices.h"
#include "observers/observers.h"
#include "peripherals/peripherals.h"
#include "sim.h"
#include "timing/timing.h"
#include "watch/watch.h"

#include <string.h>

enum { MAX_BREAKPOINTS = 64 };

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
    struct instruction_watch watch;
    bool stepping;
    const uint8_t *stack_limit;
    uint32_t lowest_sp;
    bool ran_from_ram;

    struct pipeline pipeline;
    struct flash_port flash_port;
    struct exceptions exceptions;
    struct peripherals peripherals;
    struct serial_line serial;
    struct devices devices;
    struct observers observers;
    struct markers markers;
    struct register_taint taint;

    /* A snapshot is a plain copy of all that is above, and of the RAM. */
    struct memory memory;
    struct blocks blocks;
};

/* The host is little-endian, like the chip; sim.c asserts it. */
static inline uint32_t get_bytes(const uint8_t *from, unsigned size) {
    uint32_t value = 0;
    memcpy(&value, from, size);
    return value;
}

/* Notes that this run of the block differs from its usual timing in the way that `how` names. */
static inline void note_variation(struct board *b, const struct insn *i, unsigned how) {
    b->signature = mix(b->signature, (uint64_t)i->pc << 8 | how);
}

/* Ends sim_run after the instruction under way. The first reason wins. */
void stop(struct board *b, enum sim_stop why, const char *cause);
void stop_at(struct board *b, enum sim_stop why, const char *cause, uint32_t address);

#endif
