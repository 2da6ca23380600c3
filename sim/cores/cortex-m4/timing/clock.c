/* Advances the cycle count: by instruction where it must, else from what a block took before. */
#include "../board.h"

void spend_cycles(struct board *b, uint64_t cycles) {
    b->cycles += cycles;
    if (b->observers.profiling) {
        uint32_t pc = b->core.r[PC];
        profile_wait(&b->observers, pc >= 0xF0000000 ? NO_ADDRESS : pc, cycles); /* an EXC_RETURN */
    }
}

static void time_each(struct board *b, struct insn *end, bool jumped) {
    for (; b->untimed < end; b->untimed++) {
        struct cost cost = time_instruction(b, b->untimed, jumped && b->untimed + 1 == end);
        b->cycles += cost.cycles;
        if (b->observers.profiling) {
            profile_instruction(&b->observers, b->untimed->pc, cost.cycles, cost.stalls);
        }
    }
}

static inline void time_jump(struct board *b) {
    unsigned waits = fetch_target(b);
    b->cycles += waits;
    if (waits && b->observers.profiling) {
        profile_stall(&b->observers, STALL_FLASH, waits);
    }
}

void time_until(struct board *b, struct insn *end, bool jumped) {
    bool is_due = b->untimed < end;
    time_each(b, end, jumped);
    if (jumped && is_due) {
        time_jump(b);
    }
}

/* The earliest cycle that the timing of what comes next can ask about. */
static uint64_t horizon(const struct board *b) {
    return b->cycles - b->pipeline.busy - FETCH_CYCLES - 1;
}

/* Also puts the block's lines to the cache. */
static uint64_t flash_signature(struct board *b, const struct block *block) {
    unsigned bytes = block->insns[block->length].pc - block->insns->pc;
    unsigned held = 2u * (b->pipeline.ready + b->pipeline.arriving);
    return flash_foresee(&b->flash_port, bytes > held ? bytes - held : 0, horizon(b));
}

static struct remembered_timing *recall(struct block *block, uint64_t entry, uint64_t signature) {
    for (struct remembered_timing *t = block->timings; t < block->timings + BLOCK_TIMINGS; t++) {
        if (t->signature == signature && t->entry == entry && t->cycles) {
            return t;
        }
    }
    return NULL;
}

static __attribute__((noinline)) void remember(struct board *b, struct block *block,
                                               struct remembered_timing *t, uint64_t signature,
                                               bool jumped) {
    uint64_t start = b->cycles;
    uint32_t first_fetch = b->flash_port.next_fetch;
    t = t ? t : &block->timings[block->next_timing++ % BLOCK_TIMINGS];
    *t = (struct remembered_timing){.entry = b->pipeline.word, .signature = signature};
    t->passage = b->observers.profiling ? profile_record(&b->observers, block->length) : 0;
    time_each(b, block->insns + block->length, jumped);
    t->exit = b->pipeline.word;
    t->cycles = (uint32_t)(b->cycles - start);
    if (b->flash_port.wait_states) {
        t->flash = flash_remember(&b->flash_port, first_fetch, horizon(b));
    }
}

void time_block(struct board *b, struct block *block, struct insn *end, bool jumped) {
    struct flash_port *port = &b->flash_port;
    if (b->untimed != block->insns || end != block->insns + block->length || !block->is_kept) {
        time_until(b, end, jumped);
        return;
    }
    uint64_t signature = b->signature + jumped;
    if (port->wait_states) {
        signature = mix(flash_signature(b, block), signature);
    }
    struct remembered_timing *t = recall(block, b->pipeline.word, signature);
    if (t && (!b->observers.profiling || profile_repeat(&b->observers, t->passage))) {
        b->cycles += t->cycles;
        b->pipeline.word = t->exit;
        if (port->wait_states) {
            flash_replay(port, &t->flash, horizon(b));
        }
    } else {
        remember(b, block, t, signature, jumped);
    }
    if (jumped) {
        time_jump(b);
    }
}
