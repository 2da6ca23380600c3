/* The outer loop: pick a block, execute it, time it, show it to the observers. */
#include "../board.h"

/* No instruction takes longer, even from flash with wait states, but for a VLDM from there. */
enum { MOST_CYCLES = 40 };

void stop(struct board *b, enum sim_stop why, const char *cause) {
    if (b->stop == SIM_RUNNING) {
        b->stop = why;
        b->event =
            (struct sim_event){.cause = cause, .where = trace_calls(&b->observers, b->core.r[PC])};
    }
    b->attention = true;
}

void stop_at(struct board *b, enum sim_stop why, const char *cause, uint32_t address) {
    if (b->stop == SIM_RUNNING) {
        stop(b, why, cause);
        b->event.address = address;
        b->event.has_address = true;
    }
}

static void attend(struct board *b) {
    b->attention = false;
    update_interrupts(b);
    if (b->core.asleep && !pending_exception(b)) {
        if (b->deadline == NEVER) {
            stop(b, SIM_IDLE, "asleep with nothing to wake it");
        } else {
            spend_cycles(b, b->deadline - b->cycles);
        }
        return;
    }
    b->core.asleep = false;
    take_pending_exception(b);
}

static void after_jump(struct board *b, const struct block *block, const struct insn *last) {
    struct core *c = &b->core;
    if (last->op == OP_BL || last->op == OP_BLX) {
        enter_call(&b->observers, last[1].pc);
    } else if (last->op != OP_B && last->op != OP_BCOND) {
        if (c->ipsr && c->r[PC] >= 0xF0000000) {
            return_from_exception(b, c->r[PC] | c->thumb);
        } else {
            leave_call(&b->observers, c->r[PC]);
        }
    } else if (last->op == OP_B && last == block->insns && last->imm == last->pc) {
        stop(b, SIM_IDLE, "an endless loop");
    }
    if (b->observers.tracker && b->observers.tracker->any_declared) {
        tracker_jump(&b->observers, last->pc, c->r[PC]);
    }
}

static bool goes_singly(const struct board *b) {
    return b->stepping || b->watch.each_instruction;
}

/* Near an interrupt, goes in short steps, so that it comes between the right two instructions. For
 * a debugger or the hook, each step is one instruction. */
static struct insn *execute_in_steps(struct board *b, struct block *block, bool *jumped) {
    struct insn *i = block->insns, *end = i + block->length;
    do {
        uint64_t safe = goes_singly(b) ? 1 : 1 + (b->deadline - b->cycles) / MOST_CYCLES;
        struct insn *pause = safe < (uint64_t)(end - i) ? i + safe : end;
        uint8_t handler = pause->handler;
        pause->handler = OP_END;
        i = execute(b, i, jumped);
        pause->handler = handler;
        time_until(b, i, *jumped);
        if (i == pause && b->watch.each_instruction) {
            after_instruction(b, i - 1);
        }
    } while (i < end && !b->attention && !b->stepping && b->cycles < b->deadline);
    return i;
}

static void run_block(struct board *b, struct block *block) {
    bool jumped;
    uint32_t sp = b->core.r[SP];
    b->untimed = block->insns;
    b->signature = 0;
    if (block->marker && b->observers.tracker) {
        apply_markers(b, block->insns->pc);
    }
    bool in_time = b->deadline - b->cycles > (uint64_t)block->length * MOST_CYCLES;
    struct insn *end = in_time && !goes_singly(b) ? execute(b, block->insns, &jumped)
                                                  : execute_in_steps(b, block, &jumped);
    time_block(b, block, end, jumped);
    if (b->observers.tracker) {
        track_block(b, block->insns, end, sp);
    }
    b->lowest_sp = b->core.r[SP] < b->lowest_sp ? b->core.r[SP] : b->lowest_sp;
    if (b->stack_limit && b->core.r[SP] < get_bytes(b->stack_limit, 4) && !b->core.ipsr) {
        b->stop = SIM_RUNNING; /* a push that faults below RAM is an overflow first */
        stop_at(b, SIM_STACK_OVERFLOW, "stack overflow", get_bytes(b->stack_limit, 4));
        b->event.where.frames[0] = end > block->insns ? end[-1].pc : end->pc;
    }
    if (jumped) {
        after_jump(b, block, end - 1);
    }
}

/* Leaves the last cycle to the main loop, which then finds the core idle again or interrupts it. */
static void pass_idle_time(struct board *b, uint64_t until) {
    uint32_t pc = b->core.r[PC];
    attend(b);
    uint64_t end = b->deadline < until ? b->deadline : until - 1;
    if (b->core.r[PC] == pc && end > b->cycles) {
        spend_cycles(b, end - b->cycles);
    }
}

enum sim_stop sim_run(struct board *b, uint64_t cycles) {
    uint64_t until = cycles < NEVER - b->cycles ? b->cycles + cycles : NEVER;
    bool in_place = b->core.r[PC] == b->event.where.frames[0];
    bool leaving_breakpoint = (b->stop == SIM_BREAKPOINT && in_place) || b->stepping;
    bool still_idle = b->stop == SIM_IDLE && in_place;
    if (b->stop == SIM_LOCKUP) {
        return b->stop;
    }
    b->stop = SIM_RUNNING;
    if (still_idle && cycles) {
        pass_idle_time(b, until);
    }
    while (b->stop == SIM_RUNNING && b->cycles < until) {
        if (b->attention || b->core.asleep || b->cycles >= b->deadline) {
            if (serial_is_full(b)) {
                break;
            }
            attend(b);
            continue;
        }
        if (!b->core.thumb) {
            raise_fault_at(b, FAULT_ARM_STATE, b->core.r[PC]);
            continue;
        }
        struct block *block = b->stepping ? instruction_at_pc(b) : block_at_pc(b);
        if (block->breakpoint && !leaving_breakpoint) {
            stop(b, SIM_BREAKPOINT, "breakpoint");
            b->attention = false;
            break;
        }
        leaving_breakpoint = false;
        run_block(b, block);
        if (b->stepping) {
            break;
        }
    }
    if (b->stop == SIM_RUNNING) {
        b->event = (struct sim_event){.cause = "running",
                                      .where = trace_calls(&b->observers, b->core.r[PC])};
    }
    return b->stop;
}

enum sim_stop sim_step(struct board *b) {
    b->stepping = true;
    sim_run(b, 1);
    b->stepping = false;
    return b->stop;
}
