/* Runs a call once for each trace, a batch of lanes at a time, and keeps the lanes on one path. */
#include "lanes.h"

#include <stdlib.h>

#define CALLER_SAVED (15 | BIT(12) | BIT(LR) | UINT64_C(0xFFFF) << S0 | FLAGS_APSR)

struct tracer *sim_new_tracer(struct board *b, const struct sim_call *call) {
    struct tracer *t = aligned_alloc(_Alignof(struct tracer), sizeof *t);
    if (!t) {
        return NULL;
    }
    memset(t, 0, offsetof(struct tracer, words));
    t->board = b;
    t->start = b->core;
    t->call = *call;
    for (unsigned nzcv = 0; nzcv < 16; nzcv++) {
        struct core flags;
        set_nzcv(&flags, nzcv << 28);
        for (unsigned cond = 0; cond < 16; cond++) {
            t->truth[cond] |= (uint32_t)holds(&flags, cond) << nzcv;
        }
    }
    return t;
}

void sim_free_tracer(struct tracer *t) {
    free(t);
}

void refuse(struct tracer *t, const char *cause) {
    t->board->core.r[PC] = t->pc;
    stop(t->board, SIM_REFUSED, cause);
    t->recorder.paused = true;
}

void diverge(struct tracer *t) {
    t->recorder.traces->diverged |= !has_stopped(t);
    refuse(t, "traces take different paths");
}

void next_row(struct tracer *t, bool skipped) {
    struct recorder *r = &t->recorder;
    if (begin_row(r, t->pc, skipped)) {
        return;
    }
    if (r->traces->learns) {
        refuse(t, "the trace has too many rows");
        return;
    }
    /* Unless only its condition differs, the instruction before it chose the way. */
    if (r->rows && (r->rows == r->traces->rows || r->traces->path[r->rows].address != t->pc)) {
        t->pc = r->traces->path[r->rows - 1].address;
    }
    diverge(t);
}

/* Up to and including the next jump. */
static void run_straight(struct tracer *t, uint32_t pc, const lanes group) {
    struct board *b = t->board;
    struct insn *i;
    uint8_t itstate = 0;
    if (!(pc & 1)) {
        b->core.r[PC] = t->pc;
        raise_fault_at(b, FAULT_ARM_STATE, pc);
        return;
    }
    pc--;
    do {
        t->pc = b->core.r[PC] = pc;
        b->core.itstate = itstate;
        if (!t->steps_left--) {
            refuse(t, "time limit");
        }
        i = instruction_at_pc(b)->insns;
        execute_lanes(t, i, group);
        if (t->recorder.paused && (i->writes & BIT(SP) || (i->n == SP && i->step))) {
            for (unsigned l = 0; l < SIM_LANES; l++) {
                t->lowest_sp = t->r[SP][l] < t->lowest_sp ? t->r[SP][l] : t->lowest_sp;
            }
        }
        pc = i[1].pc;
        itstate = i[1].itstate;
    } while (!i->jump && !has_stopped(t));
}

static uint64_t next_random(struct tracer *t) { /* a counter, through MurmurHash3's finaliser */
    uint64_t x = t->stream += UINT64_C(0x9E3779B97F4A7C15);
    x = (x ^ x >> 33) * UINT64_C(0xFF51AFD7ED558CCD);
    x = (x ^ x >> 33) * UINT64_C(0xC4CEB9FE1A85EC53);
    return x ^ x >> 33;
}

static void serve_random(struct tracer *t, const lanes group) {
    for (unsigned l = 0; l < SIM_LANES; l++) {
        uint32_t address = t->r[0][l], size = t->r[1][l];
        if (!group[l]) {
            continue;
        }
        if (size &&
            (!memory_at(&t->board->memory, address, size) || bank_of(address) == BANK_FLASH)) {
            refuse(t, "randombytes is given a buffer that is not in RAM");
            return;
        }
        for (uint32_t k = 0; k < size; k++) {
            lane_bytes(t, address + k)[4 * l] = (uint8_t)next_random(t);
        }
        t->r[0][l] = 0;
        t->r[PC][l] = t->r[LR][l];
    }
}

/* The lanes may part here. Those at the lowest address go first, so that they tend to meet again.
 */
static void run_unrecorded(struct tracer *t, const lanes all) {
    uint32_t returns_to = t->r[LR][0], sp = t->r[SP][0];
    t->lowest_sp = sp;
    t->recorder.paused = true;
    while (!has_stopped(t)) {
        lanes group;
        uint32_t pc = UINT32_MAX, any = 0;
        EACH_LANE (l) {
            group[l] = t->r[PC][l] == returns_to && t->r[SP][l] >= sp ? 0 : all[l];
            pc = group[l] && t->r[PC][l] < pc ? t->r[PC][l] : pc;
            any |= group[l];
        }
        if (!any) {
            break;
        }
        EACH_LANE (l) {
            group[l] &= -(uint32_t)(t->r[PC][l] == pc);
        }
        if (pc == (t->call.random | 1)) {
            serve_random(t, group);
        } else {
            run_straight(t, pc, group);
        }
    }
    memset(t->recorder.held, 0, sizeof t->recorder.held);
    reset_words(t, t->lowest_sp, sp);
    t->recorder.paused = false;
}

static bool is_unrecorded(const struct tracer *t, uint32_t pc) {
    for (size_t k = 0; k < t->call.excluded_count; k++) {
        if (pc == (t->call.excluded[k] | 1)) {
            return true;
        }
    }
    return pc == (t->call.random | 1);
}

static void run_call(struct tracer *t, const lanes all) {
    while (!has_stopped(t)) {
        uint32_t pc = t->r[PC][0];
        if (!all_are(t->r[PC], pc, all)) {
            diverge(t);
        } else if (pc == (t->call.returns_to | 1)) {
            if (!t->recorder.traces->learns && t->recorder.rows < t->recorder.traces->rows) {
                diverge(t);
            }
            return;
        } else if (is_unrecorded(t, pc)) {
            run_unrecorded(t, all);
            t->leftovers |= pc == (t->call.random | 1) ? 0 : CALLER_SAVED;
        } else {
            run_straight(t, pc, all);
        }
    }
}

/* Between the lanes and the host, which has all the spans' bytes in one record for each trace. */
static void exchange(struct tracer *t, struct sim_spans spans, uint8_t *records, size_t first,
                     size_t count, bool to_lanes) {
    uint8_t *host = records + first * spans.bytes;
    for (const struct sim_span *span = spans.all; span < spans.all + spans.count; span++) {
        for (uint32_t k = 0; k < span->size; k++, host++) {
            uint8_t *own = span->address < REGISTERS ? (uint8_t *)t->r[span->address] + k
                                                     : lane_bytes(t, span->address + k);
            for (size_t l = 0; l < count; l++) {
                if (to_lanes) {
                    own[4 * l] = host[l * spans.bytes];
                } else {
                    host[l * spans.bytes] = own[4 * l];
                }
            }
        }
    }
}

static void begin_batch(struct tracer *t, struct sim_traces *traces, size_t first) {
    for (unsigned k = 0; k < REGISTERS; k++) {
        fill(t->r[k], t->start.r[k]);
    }
    fill(t->r[PC], t->start.r[PC] | 1);
    fill(t->apsr, get_apsr(&t->start));
    fill(t->fpscr, t->start.fpscr);
    t->recorder = (struct recorder){.traces = traces};
    if (traces->samples) {
        t->recorder.samples = traces->samples + first * traces->rows * SIM_CHANNELS;
    }
    t->board->core = t->start;
    t->steps_left = t->call.limit;
    t->leftovers = 0;
    t->batch++;
}

bool sim_trace(struct tracer *t, struct sim_traces *traces) {
    t->board->stop = SIM_RUNNING;
    t->stream = traces->seed;
    chip_reseed(t->board, next_random(t));
    for (size_t first = 0; first < traces->count && !has_stopped(t); first += SIM_LANES) {
        size_t count = traces->count - first < SIM_LANES ? traces->count - first : SIM_LANES;
        lanes all;
        EACH_LANE (l) {
            all[l] = -(uint32_t)(l < count);
        }
        begin_batch(t, traces, first);
        exchange(t, t->call.inputs, traces->inputs, first, count, true);
        run_call(t, all);
        if (traces->outputs) {
            exchange(t, t->call.outputs, traces->outputs, first, count, false);
        }
    }
    if (traces->learns) {
        traces->rows = t->recorder.rows;
    }
    return !has_stopped(t);
}
