/* Follows marked bits through a block that has just run, from the addresses that it left behind,
 * and reports where they decide a branch, an address or a division. The code calls them secret;
 * in the memory check they are the uninitialised ones. */
#include "../board.h"
#include "flow.h"

bool sim_track_secrets(struct board *b) {
    b->taint = (struct register_taint){0};
    forget_code(b); /* they are decoded differently now */
    return tracker_start(&b->observers);
}

void sim_mark_registers(struct board *b, uint64_t registers) {
    b->taint = (struct register_taint){.secret = registers & ~(BIT(ZERO) | BIT(SP) | BIT(PC))};
}

bool sim_register_is_marked(struct board *b, unsigned number) {
    return b->taint.secret >> number % REGISTERS & 1;
}

static inline uint8_t *shadow_at(struct board *b, uint32_t address, uint32_t size) {
    return memory_at(&b->observers.tracker->shadow, address, size);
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

static bool is_load(const struct insn *i) {
    return i->unit == UNIT_LOAD || i->unit == UNIT_LOAD_MULTIPLE;
}

static void move_bit(struct board *b, const struct insn *i, uint32_t alias, unsigned reg,
                     uint32_t forced) {
    uint8_t unshadowed = 0, *shadow = shadow_at(b, bit_band_byte(alias), 1), bit = alias >> 2 & 7;
    shadow = shadow ? shadow : &unshadowed;
    if (is_load(i)) {
        set(&b->taint, reg, (*shadow >> bit & 1) | forced);
    } else {
        *shadow = (uint8_t)((*shadow & ~(1 << bit)) | ((get(&b->taint, reg) | forced) & 1) << bit);
    }
}

static inline void move_word(struct board *b, const struct insn *i, uint32_t address, unsigned size,
                             unsigned reg, uint32_t forced) {
    struct register_taint *t = &b->taint;
    uint8_t *shadow = shadow_at(b, address, size);
    if (!shadow && is_bit_band(address)) {
        move_bit(b, i, address, reg, forced);
    } else if (is_load(i)) {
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

/* A push or a pop, which saves or restores the caller's registers. */
static bool saves(const struct insn *i) {
    return accesses_memory(i) && i->n == SP && i->step;
}

static bool calls(const struct insn *i) {
    return i->op == OP_BL || i->op == OP_BLX;
}

/* In declared code nothing is reported and all that is written is secret, but for the caller's
 * registers. */
static void follow_declared(struct board *b, struct register_taint *t, const struct insn *i) {
    if (accesses_memory(i) && !i->skipped) {
        move(b, i, saves(i) ? 0 : ALL);
    }
    if (!saves(i)) {
        set_all(t, i->writes, true);
    }
    set_all(t, BIT(SP) | BIT(PC) | (calls(i) && !i->skipped ? BIT(LR) : 0), false);
}

static void follow_access(struct board *b, const struct insn *i, bool selected) {
    struct register_taint *t = &b->taint;
    bool secret_address = t->secret & address_registers(i);
    if (secret_address) {
        report_leak(&b->observers, i->pc, i->op == OP_TABLE_BRANCH ? LEAK_BRANCH : LEAK_ADDRESS);
    }
    move(b, i, secret_address || selected ? ALL : 0);
    if (i->op == OP_STREX) {
        set_all(t, i->writes, selected); /* its status */
    }
    if (t->secret & BIT(PC)) {
        report_leak(&b->observers, i->pc, LEAK_BRANCH);
    }
}

/* A leak is reported where it happens. It must not make the caller's registers, the return address
 * or SP secret too, or innocent code would be blamed afterwards. */
static void follow(struct board *b, struct register_taint *t, const struct insn *i) {
    bool selected = t->secret & condition_flags(i->op == OP_BCOND ? i->variant : i->cond);
    if (selected && (i->jump || accesses_memory(i) || i->unit == UNIT_DIVIDE || i->cycles > 1)) {
        report_leak(&b->observers, i->pc, LEAK_BRANCH);
        selected = !saves(i) && !calls(i);
    }
    if (i->skipped) {
        set_all(t, selected ? i->writes : 0, true);
    } else if (accesses_memory(i)) {
        follow_access(b, i, selected);
    } else {
        bool divides = i->unit == UNIT_DIVIDE || i->op == OP_VDIV || i->op == OP_VSQRT;
        if (t->secret & i->reads && (i->jump || divides)) {
            report_leak(&b->observers, i->pc, i->jump ? LEAK_BRANCH : LEAK_DIVISION);
        }
        compute(t, i);
        set_all(t, selected ? i->writes : 0, true);
        set_all(t, calls(i) ? BIT(LR) : 0, false);
    }
    if (t->secret & BIT(SP)) {
        report_leak(&b->observers, i->pc, LEAK_ADDRESS);
    }
    t->secret &= ~(BIT(PC) | BIT(SP));
    t->partly &= ~(BIT(PC) | BIT(SP));
}

/* Returns SP as the instruction left it. Within a block only constants are added to it. */
static uint32_t check(struct board *b, const struct insn *i, uint32_t sp, bool is_last) {
    uint32_t after = is_last ? b->core.r[SP] : sp;
    if (!is_last && !i->skipped && (saves(i) || i->writes & BIT(SP))) {
        after += saves(i) ? i->step : i->imm;
    }
    if (accesses_memory(i) && !i->skipped) {
        bool is_bit = is_bit_band(i->address);
        check_access(&b->observers, (struct data_access){
                                        .pc = i->pc,
                                        .address = is_bit ? bit_band_byte(i->address) : i->address,
                                        .size = is_bit ? 1 : i->bytes,
                                        .by_null = i->address < FLASH_BASE,
                                        .sp = after < sp ? after : sp,
                                        .write = !is_load(i),
                                        .by_sp = i->n == SP,
                                    });
    }
    if (after > sp) {
        release_stack(&b->observers, sp, after);
    }
    return after;
}

/* Follows the commonest instructions with the masks in the host's registers, and returns the first
 * that takes more. */
static const struct insn *follow_common(struct register_taint *t, uint8_t *shadow,
                                        const struct insn *i, const struct insn *end) {
    uint64_t secret = t->secret, partly = t->partly;
    for (; i < end; i++) {
        uint64_t writes = i->writes;
        if (i->flow == FLOW_LOADS || i->flow == FLOW_STORES) {
            uint32_t offset = i->address - SRAM_BASE, bits;
            if (secret & (BIT(i->n) | BIT(i->m)) || offset > SRAM_SIZE - 4) {
                break;
            }
            if (i->flow == FLOW_STORES) {
                bits = partly & i->reads ? t->bits[i->d] : secret & i->reads ? ALL : 0;
                memcpy(shadow + offset, &bits, 4);
                continue;
            }
            bits = get_bytes(shadow + offset, 4);
            secret = bits ? secret | writes : secret & ~writes;
            partly &= ~writes;
            if (bits != 0 && bits != ALL) {
                partly |= writes, t->bits[i->d] = bits;
            }
        } else if (i->flow < FLOW_COMPUTES) {
            break;
        } else if (!(secret & i->reads)) {
            secret &= ~writes | STICKY, partly &= ~writes;
        } else if (i->flow == FLOW_MIXES || (i->flow == FLOW_SPREADS && !(partly & i->reads))) {
            secret |= writes, partly &= ~writes;
        } else {
            break;
        }
    }
    t->secret = secret, t->partly = partly;
    return i;
}

static void follow_other(struct board *b, const struct insn *i) {
    struct register_taint *t = &b->taint;
    if (i->flow >= FLOW_COMPUTES) {
        compute(t, i);
    } else if (i->flow != FLOW_ANY && !(t->secret & address_registers(i))) {
        move(b, i, 0);
    } else {
        follow(b, t, i);
    }
}

void track_block(struct board *b, const struct insn *i, const struct insn *end, uint32_t sp) {
    struct register_taint *t = &b->taint;
    struct tracker *tracker = b->observers.tracker;
    bool goes_singly = tracker->any_declared || b->observers.check;
    while (!goes_singly && (i = follow_common(t, tracker->shadow.sram, i, end)) < end) {
        follow_other(b, i++);
    }
    for (; i < end; i++) {
        if (is_declared(tracker, i->pc)) {
            follow_declared(b, t, i);
        } else if (follow_common(t, tracker->shadow.sram, i, i + 1) == i) {
            follow_other(b, i);
        }
        if (b->observers.check) {
            sp = check(b, i, sp, i + 1 == end);
        }
    }
}
