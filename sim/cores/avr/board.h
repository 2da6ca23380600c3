/* The state of a board with an ATmega, and what its parts ask of each other. */
#ifndef SIM_BOARD_H
#define SIM_BOARD_H

#include "insn.h"
#include "observers/observers.h"

#include <string.h>

enum { MAX_BREAKPOINTS = 64, SERIAL_BUFFER = 1 << 16, IO_END = 0x100 };
enum { RAMPZ = 0x5B, EIND, SPL, SPH, SREG }; /* data addresses */

/* SREG, in the forms that are quickest to write. */
struct flags {
    unsigned carry;                    /* 0 or 1 */
    unsigned nonzero;                  /* in its low byte */
    unsigned negative, overflow, sign; /* each in bit 7 */
    unsigned half;                     /* in bit 4 */
};

struct timer {
    uint32_t count;
    uint64_t counted_until; /* a cycle */
    uint64_t prescaled_from;
};

struct io {
    uint8_t registers[IO_END]; /* by data address; of SREG, only T and I */
    uint8_t latch;             /* the high byte of a 16-bit access */
    struct timer timers[4];
    uint64_t empty_at, complete_at; /* the transmitter's data register, and its shift register */
    uint32_t sent_count;
    uint8_t sent[SERIAL_BUFFER];
};

/* The marked bits of each register. The tracker holds those in memory. */
struct taint {
    uint8_t r[REGISTERS + 256], io[IO_END];
    uint32_t selected; /* the next instruction, if a marked bit decides whether it is skipped */
};

struct board {
    uint8_t r[REGISTERS + 256];
    struct flags flags;
    uint32_t pc; /* in words */
    uint16_t sp; /* the first free byte */
    uint16_t lowest_sp;
    bool sp_is_half_written; /* it takes two writes to move it */
    uint64_t cycles;

    enum sim_stop stop;
    struct sim_event event;
    uint32_t stopping_pc; /* of the instruction that caused the stop */
    uint32_t breakpoints[MAX_BREAKPOINTS];
    unsigned breakpoint_count;
    const struct sim_watchpoint *watchpoints;
    size_t watchpoint_count;
    const uint8_t *stack_limit;
    uint16_t live_stack; /* its lowest byte, as the memory check last saw it */

    struct io io;
    struct taint taint;
    struct observers observers;
    struct memory memory;
    struct insn code[FLASH_WORDS + 3]; /* decoded on first use; a skip can go three past the end */
};

static inline uint16_t pair(const uint8_t *registers, unsigned low) {
    return (uint16_t)(registers[low] | registers[low + 1] << 8);
}

static inline uint8_t pack_flags(struct flags f) {
    return (uint8_t)(f.carry << FLAG_C | !(uint8_t)f.nonzero << FLAG_Z |
                     (f.negative >> 7 & 1) << FLAG_N | (f.overflow >> 7 & 1) << FLAG_V |
                     (f.sign >> 7 & 1) << FLAG_S | (f.half >> 4 & 1) << FLAG_H);
}

static inline uint16_t data_address(const struct board *b, const struct insn *i) {
    unsigned base = i->variant & ABSOLUTE ? 0 : pair(b->r, i->r);
    return (uint16_t)(base + i->k - (i->variant & DECREMENTS));
}

static inline uint32_t flash_address(const struct board *b, const struct insn *i) {
    unsigned page = i->variant & EXTENDED ? b->io.registers[RAMPZ] : 0;
    return (page << 16 | pair(b->r, Z)) % FLASH_SIZE;
}

/* What an instruction that is about to run will touch, besides a return address. */
struct access {
    uint32_t address;
    bool reads, writes;
};

struct access access_of(const struct board *b, const struct insn *i);

/* execute.c: runs at least one instruction. It ends at that cycle, or earlier after a call, a
 * return, a new lowest SP or an access outside RAM. Gives the last one, or NULL if none ran. */
const struct insn *execute(struct board *b, uint64_t until);

/* run.c. The first reason for a stop wins. */
void stop(struct board *b, enum sim_stop why, const char *cause);
void stop_at(struct board *b, enum sim_stop why, const char *cause, uint32_t address);
void forget_code(struct board *b);

/* io.c: all of the data space, RAM included */
uint8_t read_data(struct board *b, uint16_t address);
void write_data(struct board *b, uint16_t address, uint8_t value);
uint8_t get_sreg(const struct board *b);
void set_sreg(struct board *b, uint8_t value);
void reset_io(struct board *b);

/* taint.c: before an instruction runs, and after it */
void track(struct board *b, const struct insn *i);
void track_stack_pointer(struct board *b);

#endif
