/* The flash interface with wait states: one line at a time, a prefetch buffer and two caches. */
#ifndef SIM_FLASH_H
#define SIM_FLASH_H

#include "../core/insn.h"
#include "chip.h"

enum { LINE_HASHES = 4096 };

/* The lines of code that were used last, as a ring in the order of their use. Nearly every line
 * that is fetched passes through it, so no step searches it unless two lines share a hash. */
struct code_cache {
    uint32_t lines[INSTRUCTION_LINES];
    uint8_t older[INSTRUCTION_LINES], newer[INSTRUCTION_LINES]; /* than the newest: the oldest */
    unsigned newest;
    uint8_t count[LINE_HASHES], slot[LINE_HASHES]; /* lines with that hash, and where one may be */
};

/* A line is numbered from 1, and 0 stands for none. */
struct flash_port {
    unsigned wait_states;
    bool prefetch, instruction_cache, data_cache;
    uint32_t next_fetch;         /* the core's next word */
    uint64_t word_due;           /* when the word in flight can be decoded */
    uint32_t line, ahead;        /* the line in use and the prefetched one */
    uint64_t ahead_due, free_at; /* cycles */
    uint32_t data[DATA_LINES];   /* most recently used first */
    struct code_cache code;

    /* The lines after `origin` that have been put to the cache before their fetch is timed */
    uint32_t origin, foreseen;
    bool was_cached[BLOCK_BYTES / FLASH_LINE + 8];
};

/* What a block leaves in the port, whenever it runs. The cycles count from some time before. */
struct flash_change {
    uint16_t word_due, ahead_due, free_at;
    uint16_t ahead;   /* lines after the origin, or 0 if that is as it was */
    uint16_t fetched; /* bytes */
};

void flash_configure(struct flash_port *port, unsigned wait_states, bool prefetch,
                     bool instruction_cache, bool data_cache);

/* Wait cycles for a fetch, or for a load of lines that are not cached, requested at `now`. */
unsigned flash_fetch(struct flash_port *port, uint32_t address, uint64_t now);
unsigned flash_load(struct flash_port *port, unsigned misses, uint64_t now);
/* Puts a load to the data cache, and gives the number of its lines that were not there. */
unsigned flash_data_misses(struct flash_port *port, uint32_t address, unsigned size);

/* Comes before a block that is sure to fetch that many bytes. Gives a hash of all in the port that
 * its timing depends on. Nothing in the block happens before the cycle `since`. */
uint64_t flash_foresee(struct flash_port *port, unsigned bytes, uint64_t since);
/* One of these comes after it: the first if it was timed, and the second in place of that. */
struct flash_change flash_remember(struct flash_port *port, uint32_t first_fetch, uint64_t since);
void flash_replay(struct flash_port *port, const struct flash_change *change, uint64_t since);

#endif
