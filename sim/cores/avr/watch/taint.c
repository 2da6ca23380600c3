/* Follows marked bits through an instruction that is about to run, and reports where they decide a
 * branch or an address. The code calls them secret; in the memory check they are the uninitialised
 * ones. */
#include "board.h"

enum {
    C = 1 << FLAG_C,
    ZERO_FLAG = 1 << FLAG_Z,
    LOGICAL = ZERO_FLAG | 1 << FLAG_N | 1 << FLAG_V | 1 << FLAG_S,
    ARITHMETIC = LOGICAL | C | 1 << FLAG_H,
    ALL = 0xFF,
};

bool sim_track_secrets(struct board *b) {
    b->taint = (struct taint){0};
    return tracker_start(&b->observers);
}

void sim_mark_registers(struct board *b, uint64_t registers) {
    b->taint = (struct taint){0};
    for (unsigned k = 0; k < REGISTERS; k++) {
        b->taint.r[k] = registers >> k & 1 ? ALL : 0;
    }
}

bool sim_register_is_marked(struct board *b, unsigned number) {
    return b->taint.r[number % REGISTERS];
}

static inline void set_bits(uint8_t *marks, unsigned bits, bool secret) {
    *marks = (uint8_t)(secret ? *marks | bits : *marks & ~bits);
}

/* A carry takes a secret bit to all those above it. */
static inline uint8_t upwards(unsigned marks) {
    return (uint8_t)(marks | -marks);
}

/* A result is not zero, whatever its secret bits are, if one of its public bits is set. */
static inline void set_logical_flags(struct taint *t, unsigned marks, unsigned value) {
    set_bits(&t->io[SREG], LOGICAL, marks & 0x80);
    set_bits(&t->io[SREG], ZERO_FLAG, marks && !(value & ~marks));
}

static void follow_sum(struct taint *t, const struct insn *i, unsigned forced) {
    bool subtracts = i->op != OP_ADD && i->op != OP_ADC;
    bool takes_carry = i->op == OP_ADC || i->op == OP_SBC || i->op == OP_CPC;
    unsigned carry = takes_carry && t->io[SREG] & C, operands = t->r[i->d] | t->r[i->r] | forced;
    bool keeps_zero = takes_carry && subtracts && t->io[SREG] & ZERO_FLAG;
    unsigned marks = i->d != i->r ? upwards(operands | carry)
                     : subtracts  ? upwards(carry | forced)         /* a register less itself */
                                  : operands << 1 | carry | forced; /* a shift to the left */
    set_bits(&t->io[SREG], ARITHMETIC, marks);
    set_bits(&t->io[SREG], C, marks & (i->d == i->r && !subtracts ? 0x100 : 0x80));
    set_bits(&t->io[SREG], ZERO_FLAG, marks || keeps_zero);
    if (i->op != OP_CP && i->op != OP_CPC) {
        t->r[i->d] = (uint8_t)marks;
    }
}

static void follow_logic(struct board *b, const struct insn *i, unsigned forced) {
    struct taint *t = &b->taint;
    unsigned x = b->r[i->d], y = b->r[i->r], in_x = t->r[i->d], in_y = t->r[i->r];
    /* Bits that a public operand decides alone. */
    unsigned decided = i->op == OP_AND  ? (~x & ~in_x) | (~y & ~in_y)
                       : i->op == OP_OR ? (x & ~in_x) | (y & ~in_y)
                       : i->d == i->r   ? ALL
                                        : 0;
    bool restores_zero = i->op == OP_EOR && i->d == 1 && i->r == 1; /* the compiler's, in r1 */
    t->r[i->d] = (uint8_t)(((in_x | in_y) & ~decided) | (restores_zero ? 0 : forced));
    set_logical_flags(t, t->r[i->d], i->op == OP_AND ? x & y : i->op == OP_OR ? x | y : x ^ y);
}

/* `forced` is added to all that it writes. */
static void follow_computation(struct board *b, const struct insn *i, unsigned forced) {
    struct taint *t = &b->taint;
    uint8_t *d = &t->r[i->d], *flags = &t->io[SREG];
    unsigned in = *d | forced;
    switch (i->op) {
    case OP_ADD ... OP_CPC: follow_sum(t, i, forced); break;
    case OP_AND ... OP_EOR: follow_logic(b, i, forced); break;
    case OP_MOVW:
        d[1] = (uint8_t)(t->r[i->r + 1] | forced);
        /* fall through */
    case OP_MOV: *d = (uint8_t)(t->r[i->r] | forced); break;
    case OP_COM ... OP_DEC:
        *d = i->op == OP_COM ? (uint8_t)in : upwards(in);
        set_bits(flags, i->op == OP_NEG ? ARITHMETIC : LOGICAL, in);
        set_bits(flags, i->op == OP_COM ? C : 0, forced);
        break;
    case OP_SWAP: *d = (uint8_t)(in << 4 | in >> 4); break;
    case OP_ASR ... OP_ROR:
        *d = (uint8_t)(in >> 1 | forced |
                       (i->op == OP_ASR   ? in & 0x80
                        : i->op == OP_ROR ? (*flags & C) << 7
                                          : 0));
        set_bits(flags, LOGICAL, in | *d);
        set_bits(flags, C, in & 1);
        break;
    case OP_ADIW ... OP_SBIW:
        *d = upwards(in), d[1] = in ? ALL : upwards(d[1]);
        set_bits(flags, LOGICAL | C, d[1]);
        break;
    case OP_MUL ... OP_MUL_OTHER:
        t->r[0] = t->r[1] = in | t->r[i->r] ? ALL : 0;
        set_bits(flags, ZERO_FLAG | C, t->r[0]);
        break;
    case OP_SET_FLAG: set_bits(flags, 1u << i->bit, forced); break;
    case OP_BST: set_bits(flags, 1 << FLAG_T, in >> i->bit & 1); break;
    case OP_BLD: set_bits(d, 1u << i->bit, forced || *flags >> FLAG_T & 1); break;
    }
}

static uint8_t *shadow_at(struct board *b, uint32_t address) {
    return address - DATA_BASE < IO_END ? &b->taint.io[address - DATA_BASE]
                                        : memory_at(&b->observers.tracker->shadow, address, 1);
}

/* Declared code marks all that it moves, but for the caller's registers. Gives whether the address
 * is secret. SP never stays secret, or innocent code would be blamed afterwards. */
static bool follow_access(struct board *b, const struct insn *i, unsigned forced) {
    struct taint *t = &b->taint;
    struct access a = access_of(b, i);
    bool saves = i->op == OP_PUSH || i->op == OP_POP;
    bool is_secret = !saves && !(i->variant & ABSOLUTE) && pair(t->r, i->op == OP_LPM ? Z : i->r);
    uint8_t unshadowed = 0, *shadow = shadow_at(b, a.address);
    shadow = shadow ? shadow : &unshadowed;
    forced = saves ? 0 : is_secret ? ALL : forced;
    if (a.reads) {
        t->r[i->d] = (uint8_t)(*shadow | forced);
    } else {
        *shadow = (uint8_t)(t->r[i->d] | (a.address - DATA_BASE < IO_END ? 0 : forced));
    }
    is_secret |= t->io[SPL] || t->io[SPH];
    t->io[SPL] = t->io[SPH] = 0;
    if (b->observers.check) {
        uint32_t live = DATA_BASE + b->sp + (i->op != OP_PUSH);
        check_access(&b->observers,
                     (struct data_access){2 * b->pc, a.address, 1, live, a.writes, saves});
    }
    return is_secret;
}

static bool follow_jump(struct board *b, const struct insn *i) {
    bool is_secret = i->op != OP_RETURN && i->variant & THROUGH_Z && pair(b->taint.r, Z);
    for (unsigned k = 0; k < PC_BYTES && i->op != OP_JUMP; k++) {
        uint8_t *shadow = shadow_at(b, DATA_BASE + (i->op == OP_CALL ? b->sp - k : b->sp + 1 + k));
        if (shadow) {
            is_secret |= i->op == OP_RETURN && *shadow;
            *shadow = 0;
        }
    }
    return is_secret;
}

/* Skipping a computation of one cycle takes as long as making it, so that is a selection, as an IT
 * block is on the Cortex-M4. avr-gcc extends signs in this way. */
static bool follow_skip(struct board *b, const struct insn *i) {
    struct taint *t = &b->taint;
    bool is_secret = i->op == OP_SKIP_IF_EQUAL ? i->d != i->r && t->r[i->d] | t->r[i->r]
                     : i->op == OP_SKIP_IF_BIT ? t->r[i->d] >> i->bit & 1
                                               : t->io[i->k] >> i->bit & 1;
    struct insn next = is_secret ? decode(&b->memory, b->pc + 1) : *i;
    if (is_secret && next.op >= OP_ADD && next.op <= OP_BLD && next.cycles == 1) {
        struct taint before = *t;
        follow_computation(b, &next, ALL);
        for (unsigned k = 0; k < REGISTERS; k++) {
            t->r[k] |= before.r[k];
        }
        t->io[SREG] |= before.io[SREG];
        t->selected = b->pc + 1;
        return false;
    }
    return is_secret;
}

/* avr-gcc makes a small frame by `rcall .` and by pushing r0 or r1, just before it points Y at it.
 * What those wrote is no value of a variable. */
static void unset_small_frame(struct board *b) {
    enum { IN_Y_FROM_SP = 0xB7CD, CALL_NEXT = 0xD000, PUSH_R0 = 0x920F, PUSH_R1 = 0x921F };
    const uint8_t *code = memory_at(&b->memory, 0, 2 * b->pc + 2);
    if (!code || pair(code, 2 * b->pc) != IN_Y_FROM_SP) {
        return;
    }
    uint32_t size = 0;
    for (uint32_t pc = b->pc; pc--;) {
        unsigned word = pair(code, 2 * pc);
        if (word != CALL_NEXT && word != PUSH_R0 && word != PUSH_R1) {
            break;
        }
        size += word == CALL_NEXT ? PC_BYTES : 1;
    }
    release_stack(&b->observers, DATA_BASE + b->sp + 1u, DATA_BASE + b->sp + 1u + size);
}

void track(struct board *b, const struct insn *i) {
    struct taint *t = &b->taint;
    bool declared = is_declared(b->observers.tracker, 2 * b->pc), leaks = false;
    bool was_followed = t->selected && t->selected == b->pc;
    unsigned forced = declared ? ALL : 0;
    t->selected = 0;
    switch (i->op) {
    case OP_MARK: sim_mark(b, DATA_BASE + pair(b->r, Z), pair(b->r, X), i->variant); return;
    case OP_LOAD ... OP_LPM:
        if (b->observers.check) {
            unset_small_frame(b);
        }
        if (follow_access(b, i, forced) && !declared) {
            report_leak(&b->observers, 2 * b->pc, LEAK_ADDRESS);
        }
        return;
    case OP_BRANCH: leaks = t->io[SREG] >> i->bit & 1; break;
    case OP_SKIP_IF_EQUAL ... OP_SKIP_IF_IO_BIT: leaks = !declared && follow_skip(b, i); break;
    case OP_JUMP ... OP_RETURN: leaks = follow_jump(b, i); break;
    default:
        if (!was_followed) {
            follow_computation(b, i, forced);
        }
    }
    if (leaks && !declared) {
        report_leak(&b->observers, 2 * b->pc, LEAK_BRANCH);
    }
}

void track_stack_pointer(struct board *b) {
    if (!b->sp_is_half_written && b->sp + 1 != b->live_stack) {
        release_stack(&b->observers, DATA_BASE + b->live_stack, DATA_BASE + b->sp + 1u);
        b->live_stack = b->sp + 1;
    }
}
