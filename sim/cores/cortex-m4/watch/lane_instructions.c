/* One instruction in every lane, and what it puts on each channel. Logic, sums and accesses run on
 * vectors. The core runs all other operations, a lane at a time. */
#include "lanes.h"

#define DATA_REGISTERS (~(BIT(S0) - BIT(PC)))
enum { CARRY_BIT = 29, OVERFLOW_BIT = 28, THUMB = 1 << 24 };

VECTORISED static void write_result(struct tracer *t, unsigned d, const lanes value) {
    struct recorder *recorder = &t->recorder;
    record_weight(recorder, value);
    record_carried(recorder, CHANNEL_RESULT, value);
    if (d != DISCARD) {
        record_register(recorder, d);
        record_change(recorder, CHANNEL_REGISTER, t->replaced & BIT(d) ? value : t->r[d], value);
        put(t, t->r[d], value);
    }
}

static inline void write_flags(struct tracer *t, const lanes apsr) {
    record_change(&t->recorder, CHANNEL_FLAGS, t->replaced & FLAGS_APSR ? apsr : t->apsr, apsr);
    put(t, t->apsr, apsr);
}

/* A port that the instruction has no operand for keeps its value. */
VECTORISED static void read_operands(struct tracer *t, const struct insn *i, bool has_immediate) {
    if (i->n != ZERO) {
        record_carried(&t->recorder, CHANNEL_PORT_A, t->r[i->n]);
    }
    if (i->m != ZERO && i->op != OP_VMOV_PAIR) { /* whose m may be its destination */
        record_carried(&t->recorder, CHANNEL_PORT_B, t->r[i->m]);
    } else if (has_immediate) {
        lanes immediate;
        fill(immediate, i->imm);
        record_carried(&t->recorder, CHANNEL_PORT_B, immediate);
    }
}

/* Data operations */

static inline uint32_t with_nz(uint32_t apsr, uint32_t result) {
    return (apsr & UINT32_MAX >> 2) | (result & 1u << 31) | (uint32_t)(result == 0) << 30;
}

VECTORISED static void logic(struct tracer *t, struct insn i, unsigned op, bool sets_flags) {
    const uint32_t *n = t->r[i.n], *m = t->r[i.m];
    uint32_t flip = -(uint32_t)(op == OP_BIC || op == OP_ORN);
    /* An OR is the AND together with the XOR. */
    uint32_t both = -(uint32_t)(op != OP_EOR), either = -(uint32_t)(op >= OP_ORR);
    lanes result, apsr;
    EACH_LANE (l) {
        uint32_t y = (shifted(&i, m[l]) | i.imm) ^ flip;
        result[l] = (n[l] & y & both) | ((n[l] ^ y) & either);
    }
    if (sets_flags) {
        uint32_t changes = (uint32_t)(i.variant != CARRY_KEPT) << CARRY_BIT;
        uint32_t from_m = i.variant < 32, set = i.variant == CARRY_SET, bit = i.variant % 32;
        EACH_LANE (l) {
            uint32_t carry = (m[l] >> bit & from_m) | set;
            apsr[l] = with_nz(blend(changes, carry << CARRY_BIT, t->apsr[l]), result[l]);
        }
        write_flags(t, apsr);
    }
    write_result(t, i.d, result);
}

VECTORISED static void sum(struct tracer *t, struct insn i, unsigned op, bool sets_flags) {
    const uint32_t *n = t->r[i.n], *m = t->r[i.m];
    uint32_t flip_x = -(uint32_t)(op == OP_RSB), flip_y = -(uint32_t)(op == OP_SUB || op == OP_SBC);
    uint32_t takes_carry = op == OP_ADC || op == OP_SBC, one = op == OP_SUB || op == OP_RSB;
    lanes result, apsr;
    EACH_LANE (l) {
        uint32_t x = n[l] ^ flip_x, y = (shifted(&i, m[l]) | i.imm) ^ flip_y;
        uint32_t z = x + y + ((t->apsr[l] >> CARRY_BIT & takes_carry) | one);
        uint32_t carry = ((x & y) | ((x | y) & ~z)) >> 31, overflow = ((x ^ z) & (y ^ z)) >> 31;
        uint32_t cv = carry << CARRY_BIT | overflow << OVERFLOW_BIT;
        apsr[l] = with_nz(blend(3u << OVERFLOW_BIT, cv, t->apsr[l]), z);
        result[l] = z;
    }
    if (sets_flags) {
        write_flags(t, apsr);
    }
    write_result(t, i.d, result);
}

static unsigned take_register(uint64_t *registers) {
    unsigned lowest = *registers ? (unsigned)__builtin_ctzll(*registers) : DISCARD;
    *registers &= *registers - 1;
    return lowest;
}

/* What only some instructions use. A jump may have a condition, and always sets the PC. */
static void lend_status(const struct tracer *t, struct core *c, unsigned l) {
    set_xpsr(c, t->apsr[l] | THUMB);
    c->r[SP] = t->r[SP][l];
    c->fpscr = t->fpscr[l];
}

/* A second result, such as the high word of a product, has a row of its own. */
static void on_the_core(struct tracer *t, struct insn *i) {
    struct core *c = &t->board->core;
    uint64_t written = i->writes & DATA_REGISTERS, read = i->reads & DATA_REGISTERS;
    unsigned first = take_register(&written), second = take_register(&written), sources[4];
    for (unsigned k = 0; k < 4; k++) {
        sources[k] = take_register(&read);
    }
    bool uses_status = (i->reads | i->writes) & ~DATA_REGISTERS || i->cond != COND_ALWAYS ||
                       i->jump || i->op >= OP_VMLA;
    lanes low, high, apsr;
    for (unsigned l = 0; l < SIM_LANES; l++) {
        if (t->recorder.active[l]) {
            c->r[sources[0]] = t->r[sources[0]][l], c->r[sources[1]] = t->r[sources[1]][l];
            c->r[sources[2]] = t->r[sources[2]][l], c->r[sources[3]] = t->r[sources[3]][l];
            if (uses_status) {
                lend_status(t, c, l);
            }
            bool jumped;
            execute(t->board, i, &jumped);
            if (uses_status) {
                t->r[PC][l] = c->r[PC] | c->thumb;
                t->fpscr[l] = c->fpscr;
            }
        }
        low[l] = c->r[first], high[l] = c->r[second], apsr[l] = uses_status ? get_apsr(c) : 0;
    }
    if (i->writes & FLAGS_APSR) {
        write_flags(t, apsr);
    }
    if (first != DISCARD) {
        write_result(t, first, low);
    }
    if (second != DISCARD) {
        next_row(t, false);
        write_result(t, second, high);
    }
}

/* Accesses */

VECTORISED static void load(struct tracer *t, const struct insn *i, const lanes address,
                            unsigned size, unsigned d) {
    lanes value;
    load_lanes(t, address, size, value);
    record_carried(&t->recorder, CHANNEL_BUS, value);
    record_carried(&t->recorder, CHANNEL_LOAD, value);
    if (i->op == OP_LDRSB || i->op == OP_LDRSH) {
        EACH_LANE (l) {
            value[l] = (uint32_t)sign_extend(value[l], 8 * size);
        }
    } else if (i->op == OP_TABLE_BRANCH) {
        uint32_t table = (i->pc + 4) | 1;
        EACH_LANE (l) {
            value[l] = table + 2 * value[l];
        }
        d = PC;
    }
    write_result(t, d, value);
}

VECTORISED static void store(struct tracer *t, const lanes address, unsigned size, unsigned d) {
    struct recorder *recorder = &t->recorder;
    const uint32_t *source = t->r[d];
    lanes value, before;
    EACH_LANE (l) {
        value[l] = source[l] & UINT32_MAX >> (32 - 8 * size);
    }
    store_lanes(t, address, size, value, before);
    record_carried(recorder, CHANNEL_PORT_B, source);
    record_weight(recorder, value);
    record_carried(recorder, CHANNEL_BUS, value);
    record_carried(recorder, CHANNEL_STORE, value);
    record_change(recorder, CHANNEL_MEMORY, before, value);
}

/* Each word has a row. A store has its data on port B, in place of its offset. */
VECTORISED static void transfer(struct tracer *t, const struct insn *i) {
    bool loads = i->unit == UNIT_LOAD || i->unit == UNIT_LOAD_MULTIPLE;
    uint64_t list = i->op == OP_LDM || i->op == OP_STM ? i->reads | i->writes : 0;
    uint32_t *base = t->r[i->n], *index = t->r[i->m], shift = i->rotate, offset = i->imm;
    uint32_t size = i->bytes < 4 ? i->bytes : 4, step = i->step;
    lanes address;
    EACH_LANE (l) {
        address[l] = base[l] + (index[l] << shift) + offset;
    }
    if (loads) {
        read_operands(t, i, true);
    } else {
        record_carried(&t->recorder, CHANNEL_PORT_A, base);
    }
    for (unsigned moved = 0; moved < i->bytes; moved += 4) {
        unsigned d = list ? take_register(&list) : moved ? i->a : i->d;
        if (moved) {
            next_row(t, false);
            EACH_LANE (l) {
                address[l] += 4;
            }
        }
        if (loads) {
            load(t, i, address, size, d);
        } else {
            store(t, address, size, d);
        }
    }
    EACH_LANE (l) {
        base[l] += step & t->recorder.active[l];
    }
    if (i->op == OP_STREX) { /* nothing interrupts a trace, so it succeeds */
        put(t, t->r[i->a], t->r[ZERO]);
    }
}

/* Any instruction */

static inline uint32_t holds_in(uint32_t truth, uint32_t apsr) {
    return -(truth >> (apsr >> 28) & 1);
}

static bool leaves_the_call(const struct insn *i) {
    bool moves_stack = i->op == OP_MSR && (i->imm == 8 || i->imm == 9 || i->imm == 20);
    return i->op == OP_SVC || i->op == OP_WAIT || moves_stack;
}

VECTORISED void execute_lanes(struct tracer *t, struct insn *i, const lanes group) {
    uint32_t *active = t->recorder.active, truth = t->truth[i->cond];
    t->replaced = t->leftovers & i->writes;
    t->leftovers &= ~i->writes;
    if (i->jump) {
        uint32_t taken = i->op == OP_BCOND ? t->truth[i->variant] : 0;
        uint32_t target = i->imm | 1, next = (i->pc + i->size) | 1;
        EACH_LANE (l) {
            uint32_t pc = blend(holds_in(taken, t->apsr[l]), target, next);
            t->r[PC][l] = blend(group[l], pc, t->r[PC][l]);
        }
    }
    EACH_LANE (l) {
        active[l] = group[l] & holds_in(truth, t->apsr[l]);
    }
    if (accesses_memory(i)) { /* its condition decides how long it takes, as a branch's does */
        bool skipped = i->cond != COND_ALWAYS && all_are(active, 0, group);
        next_row(t, skipped);
        if (skipped) {
            return;
        }
        if (i->cond != COND_ALWAYS && !t->recorder.paused && !all_are(active, UINT32_MAX, group)) {
            diverge(t);
        }
        transfer(t, i);
        return;
    }
    next_row(t, false);
    read_operands(t, i, i->op >= OP_AND && i->op <= OP_INSERT);
    bool sets_flags = (i->op - OP_AND) & 1;
    switch (i->op) {
    case OP_NOP:
    case OP_BCOND: break;
    case OP_MOV: write_result(t, i->d, t->r[i->m]); break;
    case OP_AND ... OP_EORS: logic(t, *i, i->op - sets_flags, sets_flags); break;
    case OP_ADD ... OP_RSBS: sum(t, *i, i->op - sets_flags, sets_flags); break;
    default:
        if (leaves_the_call(i)) {
            refuse(t, "a system call, a sleep or a change of stack cannot be traced");
        } else {
            on_the_core(t, i);
        }
    }
}
