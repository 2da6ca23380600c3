/* Skips one instruction of a call, runs the rest, and puts the board back as it was. */
#include "../board.h"

#include <stdlib.h>

/* All that a program can change. The decoded code stays as it is, with the flash. */
#define SNAPSHOT_SIZE offsetof(struct board, memory.flash)
_Static_assert(SNAPSHOT_SIZE + FLASH_SIZE == offsetof(struct board, memory) + sizeof(struct memory),
               "the flash must be the last of the memories");

enum { STEPS_REPEATED = 128 }; /* these take about as long as a new snapshot */

static bool step(struct board *b, uint32_t returns_to) {
    b->serial.count = 0;
    return b->core.r[PC] != returns_to && sim_step(b) == SIM_RUNNING;
}

size_t sim_walk(struct board *b, uint32_t returns_to, uint32_t *addresses, size_t most) {
    for (size_t k = 0; k < most; k++) {
        if (addresses) {
            addresses[k] = b->core.r[PC];
        }
        if (!step(b, returns_to)) {
            return k;
        }
    }
    return most;
}

/* As if it were a NOP. So a skipped IT leaves the instructions after it unconditional. */
static void skip(struct board *b) {
    const struct insn *i = instruction_at_pc(b)->insns;
    b->core.itstate = i->unit == UNIT_IT ? 0 : i[1].itstate;
    sim_set_register(b, PC, i[1].pc);
}

static void run_on(struct board *b, const struct sim_call *call) {
    uint64_t end = b->cycles + call->limit;
    uint32_t from;
    /* Steps to where a block starts, or the core would decode a new one after every skip. */
    do {
        from = b->core.r[PC];
    } while (step(b, call->returns_to) && b->core.r[PC] - from - 1 < 4 &&
             b->core.r[PC] / BLOCK_BYTES == from / BLOCK_BYTES);
    while (b->stop == SIM_RUNNING && b->cycles < end) {
        b->serial.count = 0;
        sim_run(b, end - b->cycles);
    }
}

static void read_spans(struct board *b, struct sim_spans spans, uint8_t *out) {
    for (const struct sim_span *span = spans.all; span < spans.all + spans.count; span++) {
        if (span->address < REGISTERS) {
            memcpy(out, &b->core.r[span->address], span->size);
        } else {
            sim_read(b, span->address, out, span->size);
        }
        out += span->size;
    }
}

bool sim_skip(struct board *b, const struct sim_call *call, struct sim_skips *skips) {
    void *snapshot = malloc(SNAPSHOT_SIZE);
    for (size_t k = 0; snapshot && k < skips->count; k++) {
        uint32_t steps = skips->chosen[k] - skips->position;
        sim_walk(b, call->returns_to, NULL, steps);
        if (k == 0 || steps > STEPS_REPEATED) {
            memcpy(snapshot, b, SNAPSHOT_SIZE);
            skips->position += steps;
        }
        skip(b);
        run_on(b, call);
        skips->stops[k] = (uint8_t)b->stop;
        read_spans(b, call->outputs, skips->outputs + k * call->outputs.bytes);
        memcpy(b, snapshot, SNAPSHOT_SIZE);
    }
    bool done = snapshot;
    free(snapshot);
    return done;
}
