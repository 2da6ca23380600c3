/* The outer loop: execute, look after the stack and the calls, and serve the observers. */
#include "board.h"

void stop(struct board *b, enum sim_stop why, const char *cause) {
    if (b->stop == SIM_RUNNING) {
        b->stop = why;
        b->event = (struct sim_event){.cause = cause,
                                      .where = trace_calls(&b->observers, 2 * b->stopping_pc)};
    }
}

void stop_at(struct board *b, enum sim_stop why, const char *cause, uint32_t address) {
    if (b->stop == SIM_RUNNING) {
        stop(b, why, cause);
        b->event.address = address;
        b->event.has_address = true;
    }
}

void forget_code(struct board *b) {
    memset(b->code, 0, sizeof b->code);
    for (size_t k = FLASH_WORDS; k < sizeof b->code / sizeof *b->code; k++) {
        b->code[k].op = OP_UNDEFINED;
    }
    for (unsigned k = 0; k < b->breakpoint_count; k++) {
        b->code[b->breakpoints[k] / 2 % FLASH_WORDS].op = OP_BREAKPOINT;
    }
}

struct access access_of(const struct board *b, const struct insn *i) {
    switch (i->op) {
    case OP_LOAD:
    case OP_STORE:
        return (struct access){DATA_BASE + data_address(b, i), i->op == OP_LOAD, i->op == OP_STORE};
    case OP_PUSH: return (struct access){DATA_BASE + b->sp, .writes = true};
    case OP_POP: return (struct access){DATA_BASE + b->sp + 1u, .reads = true};
    case OP_LPM: return (struct access){flash_address(b, i), .reads = true};
    default: return (struct access){0};
    }
}

static void check_watchpoints(struct board *b, struct access a) {
    for (size_t k = 0; k < b->watchpoint_count; k++) {
        const struct sim_watchpoint *w = &b->watchpoints[k];
        if (((a.reads && w->reads) || (a.writes && w->writes)) &&
            a.address - w->address < w->size) {
            stop_at(b, SIM_WATCHPOINT, "watchpoint", a.address);
        }
    }
}

static void check_stack(struct board *b) {
    if (b->sp_is_half_written) {
        return;
    }
    b->lowest_sp = b->sp < b->lowest_sp ? b->sp : b->lowest_sp;
    if (b->stack_limit && b->sp + 1 < pair(b->stack_limit, 0)) {
        b->stop = SIM_RUNNING; /* a push that lands below RAM is an overflow first */
        stop_at(b, SIM_STACK_OVERFLOW, "stack overflow", DATA_BASE + pair(b->stack_limit, 0));
    }
}

static void after_jump(struct board *b, const struct insn *i, uint32_t from) {
    struct observers *o = &b->observers;
    uint32_t next = from + i->words;
    if (b->pc == 0) {
        stop(b, SIM_FAULT, "a jump to address zero, which starts the firmware again");
    } else if (i->op == OP_CALL &&
               b->pc != next) { /* a call of the next word only reserves stack */
        enter_call(o, 2 * next);
    } else if (i->op == OP_RETURN || i->variant & THROUGH_Z) {
        leave_call(o, 2 * b->pc);
    } else if (b->pc == from) {
        stop(b, SIM_IDLE, "an endless loop");
    }
    if (o->tracker && o->tracker->any_declared) {
        tracker_jump(o, 2 * from, 2 * b->pc);
    }
}

static void after(struct board *b, const struct insn *last) {
    b->stopping_pc = last ? (uint32_t)(last - b->code) : b->pc;
    if (!last) {
        bool is_wanted = b->code[b->pc].op == OP_BREAKPOINT;
        stop(b, is_wanted ? SIM_BREAKPOINT : SIM_FAULT,
             is_wanted ? "breakpoint" : "undefined instruction");
        return;
    }
    check_stack(b);
    if (last->op >= OP_JUMP) {
        after_jump(b, last, b->stopping_pc);
    }
}

/* One instruction, with every observer. */
static void step(struct board *b) {
    static const unsigned no_stalls[STALL_KINDS];
    struct observers *o = &b->observers;
    uint32_t pc = b->pc;
    uint64_t before = b->cycles;
    struct insn *i = &b->code[pc];
    if (i->op == OP_UNDECODED) {
        *i = decode(&b->memory, pc);
    }
    struct access access = b->watchpoint_count ? access_of(b, i) : (struct access){0};
    if (o->tracker) {
        track(b, i);
    }
    const struct insn *last = execute(b, 0);
    if (last && o->profiling) {
        profile_instruction(o, 2 * pc, (unsigned)(b->cycles - before), no_stalls);
    }
    if (o->check) {
        track_stack_pointer(b);
    }
    after(b, last);
    check_watchpoints(b, access);
}

static void step_past_breakpoint(struct board *b) {
    struct insn *i = &b->code[b->pc];
    bool has_one = i->op == OP_BREAKPOINT;
    i->op = has_one ? OP_UNDECODED : i->op;
    step(b);
    i->op = has_one ? OP_BREAKPOINT : i->op;
}

static enum sim_stop finish(struct board *b) {
    if (b->stop == SIM_RUNNING) {
        b->event =
            (struct sim_event){.cause = "running", .where = trace_calls(&b->observers, 2 * b->pc)};
    }
    return b->stop;
}

enum sim_stop sim_run(struct board *b, uint64_t cycles) {
    const struct observers *o = &b->observers;
    uint64_t until = cycles < UINT64_MAX - b->cycles ? b->cycles + cycles : UINT64_MAX;
    bool is_watched = o->tracker || o->profiling || b->watchpoint_count;
    enum sim_stop before = b->pc == b->stopping_pc ? b->stop : SIM_RUNNING;
    if (before == SIM_IDLE && b->code[b->pc].op != OP_BREAKPOINT) {
        b->cycles = until; /* no interrupt is modelled, so nothing else can happen */
        return before;
    }
    b->stop = SIM_RUNNING;
    if (before == SIM_BREAKPOINT && cycles) {
        step_past_breakpoint(b);
    }
    while (b->stop == SIM_RUNNING && b->cycles < until && b->io.sent_count < SERIAL_BUFFER) {
        if (is_watched) {
            step(b);
        } else {
            after(b, execute(b, until));
        }
    }
    return finish(b);
}

enum sim_stop sim_step(struct board *b) {
    b->stop = SIM_RUNNING;
    step_past_breakpoint(b);
    return finish(b);
}
