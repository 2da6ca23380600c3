/* Follows secrets through a block that has just run, from the addresses that it left behind.
 *
 * Memory has a shadow bit for each bit. Copies, logic and constant shifts move shadow bits as they
 * move data, so a word that holds public and secret bytes can be copied and taken apart again. Any
 * other operation makes all that it writes secret if anything that it reads is. */
#include "../board.h"

#define ALL UINT32_MAX
#define STICKY (BIT(FLAG_Q) | BIT(FLAG_FP_ERRORS))

bool sim_track_secrets(struct board *b) {
    b->taint = (struct register_taint){0};
    return tracker_start(&b->observers);
}

static inline uint8_t *shadow_at(struct board *b, uint32_t address, uint32_t size) {
    return memory_at(&b->observers.tracker->shadow, address, size);
}

static inline uint32_t get(const struct register_taint *t, unsigned reg) {
    return t->partly >> reg & 1 ? t->bits[reg] : -(uint32_t)(t->secret >> reg & 1);
}

static inline void set(struct register_taint *t, unsigned reg, uint32_t bits) {
    t->secret = (t->secret & ~BIT(reg)) | (uint64_t)(bits != 0) << reg;
    t->partly |= BIT(reg);
    t->bits[reg] = bits;
}

static inline void set_all(struct register_taint *t, uint64_t registers, bool secret) {
    t->secret = (t->secret & ~(registers & ~STICKY)) | (registers & -(uint64_t)secret);
    t->partly &= ~registers;
}

/* Where each flag lies in APSR, and then in FPSCR. */
static const uint32_t flag_bits[] = {
    [FLAG_N] = 1u << 31, [FLAG_Z] = 1 << 30,   [FLAG_C] = 1 << 29,    [FLAG_V] = 1 << 28,
    [FLAG_Q] = 1 << 27,  [FLAG_GE] = 15 << 16, [FLAG_FP] = 15u << 28, [FLAG_FP_ERRORS] = 0x9F,
};

static uint32_t get_flags(const struct register_taint *t, uint64_t flags) {
    uint32_t bits = 0;
    for (flags &= t->secret; flags; flags &= flags - 1) {
        bits |= flag_bits[__builtin_ctzll(flags)];
    }
    return bits;
}

static void set_flags(struct register_taint *t, uint64_t flags, uint32_t bits) {
    for (; flags; flags &= flags - 1) {
        unsigned flag = (unsigned)__builtin_ctzll(flags);
        set(t, flag, bits & flag_bits[flag]);
    }
}

void taint_stack(struct board *b, uint32_t address, uint64_t registers, uint64_t flags) {
    struct register_taint *t = &b->taint;
    uint32_t words[REGISTERS] = {0}, count = 0;
    for (; registers; registers &= registers - 1) {
        words[count++] = get(t, (unsigned)__builtin_ctzll(registers));
    }
    words[count++] = get_flags(t, flags);
    memcpy(shadow_at(b, address, 4 * count), words, 4 * count);
}

void taint_unstack(struct board *b, uint32_t address, uint64_t registers, uint64_t flags) {
    struct register_taint *t = &b->taint;
    const uint8_t *shadow = shadow_at(b, address, 4);
    for (; registers; registers &= registers - 1, shadow += 4) {
        set(t, (unsigned)__builtin_ctzll(registers), get_bytes(shadow, 4));
    }
    set_flags(t, flags, get_bytes(shadow, 4));
}

void apply_markers(struct board *b, uint32_t pc) {
    const struct marker *m = marker_at(&b->markers, pc);
    const uint32_t *r = b->core.r;
    if (m && m->in_memory) {
        sim_mark(b, r[m->object.reg] + m->object.offset, r[m->size.reg] + m->size.offset,
                 m->secret);
    } else if (m && m->object.reg != ZERO) {
        set_all(&b->taint, BIT(m->object.reg), m->secret);
    }
}

static uint64_t condition_flags(unsigned cond) {
    static const uint64_t flags[] = {BIT(FLAG_Z),
                                     BIT(FLAG_C),
                                     BIT(FLAG_N),
                                     BIT(FLAG_V),
                                     BIT(FLAG_C) | BIT(FLAG_Z),
                                     BIT(FLAG_N) | BIT(FLAG_V),
                                     BIT(FLAG_N) | BIT(FLAG_V) | BIT(FLAG_Z),
                                     0};
    return flags[cond >> 1];
}

static void logic(struct register_taint *t, const struct insn *i) {
    uint32_t n = get(t, i->n), m = get(t, i->m), operand = shifted(i, m), result = n | operand;
    if (i->op == OP_INSERT) {
        result = (n & ~i->field) | (operand & i->field);
    } else if (i->m == ZERO && i->op < OP_ORR) {
        result = n & (i->op < OP_BIC ? i->imm : ~i->imm);
    } else if (i->op >= OP_EOR && i->n == i->m && i->variant == CARRY_KEPT) {
        result = 0;
    }
    if (i->writes & FLAGS_NZ) {
        set_all(t, BIT(FLAG_N), result >> 31);
        set_all(t, BIT(FLAG_Z), result != 0);
        set_all(t, i->writes & BIT(FLAG_C), i->variant < 32 && m >> i->variant & 1);
    }
    set(t, i->d, result);
}

static inline void move_word(struct board *b, const struct insn *i, uint32_t address, unsigned size,
                             unsigned reg, uint32_t forced) {
    struct register_taint *t = &b->taint;
    uint8_t *shadow = shadow_at(b, address, size);
    if (i->unit == UNIT_LOAD || i->unit == UNIT_LOAD_MULTIPLE) {
        uint32_t bits = shadow ? get_bytes(shadow, size) : 0;
        bool extends = size < 4 && (i->op == OP_LDRSB || i->op == OP_LDRSH);
        set(t, reg, (extends ? (uint32_t)sign_extend(bits, 8 * size) : bits) | forced);
    } else if (shadow) {
        uint32_t bits = get(t, reg) | forced;
        memcpy(shadow, &bits, size);
    }
}

static void move(struct board *b, const struct insn *i, uint32_t forced) {
    if (i->op == OP_LDM || i->op == OP_STM) {
        uint32_t address = i->address;
        for (uint64_t list = i->reads | i->writes; list; list &= list - 1, address += 4) {
            move_word(b, i, address, 4, (unsigned)__builtin_ctzll(list), forced);
        }
    } else if (i->bytes >= 4) {
        move_word(b, i, i->address, 4, i->d, forced);
        if (i->bytes == 8) {
            move_word(b, i, i->address + 4, 4, i->a, forced);
        }
    } else if (i->bytes == 2) {
        move_word(b, i, i->address, 2, i->op == OP_TABLE_BRANCH ? PC : i->d, forced);
    } else {
        move_word(b, i, i->address, 1, i->op == OP_TABLE_BRANCH ? PC : i->d, forced);
    }
}

static void compute(struct register_taint *t, const struct insn *i) {
    if (i->op == OP_MOV) {
        set(t, i->d, get(t, i->m));
    } else if ((i->op >= OP_AND && i->op < OP_ADD) || i->op == OP_INSERT) {
        logic(t, i);
    } else if (i->op == OP_VMOV_PAIR) {
        set(t, i->variant ? i->d : i->m, get(t, i->variant ? i->m : i->d));
        set(t, i->variant ? i->a : i->m + 1, get(t, i->variant ? i->m + 1 : i->a));
    } else if (i->op == OP_MRS || (i->op == OP_VMRS && i->d != PC)) {
        set(t, i->d, get_flags(t, i->reads));
    } else if (i->op == OP_MSR || i->op == OP_VMSR) {
        set_flags(t, i->writes, get(t, i->n) | get(t, i->m));
    } else {
        uint64_t reads = i->reads, carry = t->secret & BIT(FLAG_C);
        if (i->op >= OP_SUB && i->op <= OP_SBCS && i->n == i->m && i->variant == CARRY_KEPT) {
            reads &= BIT(FLAG_C); /* x - x does not depend on x */
        }
        set_all(t, i->writes, t->secret & reads);
        t->secret |= i->op == OP_SHIFT ? carry : 0; /* a shift by zero keeps it */
    }
}

/* In declared code nothing is reported and all that is written is secret, but for saving and
 * restoring the caller's registers. */
static void follow_declared(struct board *b, struct register_taint *t, const struct insn *i) {
    bool saves = accesses_memory(i) && i->n == SP && i->step;
    if (accesses_memory(i) && !i->skipped) {
        move(b, i, saves ? 0 : ALL);
    }
    if (!saves) {
        set_all(t, i->writes, true);
    }
    bool links = !i->skipped && (i->op == OP_BL || i->op == OP_BLX);
    set_all(t, BIT(SP) | BIT(PC) | (links ? BIT(LR) : 0), false);
}

static void follow(struct board *b, struct register_taint *t, const struct insn *i) {
    bool selected = t->secret & condition_flags(i->op == OP_BCOND ? i->variant : i->cond);
    if (selected && (i->jump || accesses_memory(i) || i->unit == UNIT_DIVIDE || i->cycles > 1)) {
        report_leak(&b->observers, i->pc, LEAK_BRANCH);
    }
    if (i->skipped) {
        set_all(t, selected ? i->writes : 0, true);
    } else if (accesses_memory(i)) {
        bool secret_address = t->secret & address_registers(i);
        if (secret_address) {
            report_leak(&b->observers, i->pc,
                        i->op == OP_TABLE_BRANCH ? LEAK_BRANCH : LEAK_ADDRESS);
        }
        move(b, i, secret_address || selected ? ALL : 0);
        if (i->op == OP_STREX) {
            set_all(t, i->writes, selected); /* its status */
        }
        if (t->secret & BIT(PC)) {
            report_leak(&b->observers, i->pc, LEAK_BRANCH);
        }
    } else {
        bool divides = i->unit == UNIT_DIVIDE || i->op == OP_VDIV || i->op == OP_VSQRT;
        if (t->secret & i->reads && (i->jump || divides)) {
            report_leak(&b->observers, i->pc, i->jump ? LEAK_BRANCH : LEAK_DIVISION);
        }
        compute(t, i);
        set_all(t, selected ? i->writes : 0, true);
    }
    t->secret &= ~BIT(PC);
}

void track_secrets(struct board *b, const struct insn *i, const struct insn *end) {
    struct register_taint *t = &b->taint;
    const struct tracker *tracker = b->observers.tracker;
    for (; i < end; i++) {
        if (is_declared(tracker, i->pc)) {
            follow_declared(b, t, i);
        } else if (i->handler >= OP_MLA && i->handler <= OP_UMAAL) { /* the commonest, quickly */
            set_all(t, i->writes, t->secret & i->reads);
        } else {
            follow(b, t, i);
        }
    }
}
