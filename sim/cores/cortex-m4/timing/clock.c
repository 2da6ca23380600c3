/* Advances the cycle count: by instruction where it must, else from what a block took before. */
#include "../board.h"

void spend_cycles(struct board *b, uint64_t cycles) {
    b->cycles += cycles;
    if (b->observers.profiling) {
        uint32_t pc = b->core.r[PC];
        profile_wait(&b->observers, pc >= 0xF0000000 ? NO_ADDRESS : pc, cycles); /* an EXC_RETURN */
    }
}

void time_until(struct board *b, struct insn *end, bool jumped) {
    for (; b->untimed < end; b->untimed++) {
        struct cost cost = time_instruction(b, b->untimed, jumped && b->untimed + 1 == end);
        b->cycles += cost.cycles;
        if (b->observers.profiling) {
            profile_instruction(&b->observers, b->untimed->pc, cost.cycles, cost.stalls);
        }
    }
}

void time_block(struct board *b, struct block *block, struct insn *end, bool jumped) {
    if (b->untimed != block->insns || end != block->insns + block->length ||
        b->observers.profiling || b->flash_port.wait_states) {
        time_until(b, end, jumped);
        return;
    }
    uint64_t entry = b->pipeline.word, start = b->cycles;
    uint64_t signature = b->signature + (jumped ? 1 + (b->core.r[PC] & 2) : 0);
    for (const struct remembered_timing *t = block->timings; t < block->timings + BLOCK_TIMINGS;
         t++) {
        if (t->entry == entry && t->signature == signature && t->cycles) {
            b->cycles += t->cycles;
            b->pipeline.word = t->exit;
            return;
        }
    }
    time_until(b, end, jumped);
    block->timings[block->next_timing++ % BLOCK_TIMINGS] = (struct remembered_timing){
        entry, signature, b->pipeline.word, (uint32_t)(b->cycles - start)};
}
