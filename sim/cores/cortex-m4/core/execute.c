/* The interpreter's inner loop: a handler for each frequent operation. */
#include "../board.h"

/* Whether address is aligned to size (a power of two) and in the usual bank, in one comparison. */
static inline bool is_fast(uint32_t address, unsigned size) {
    return __builtin_expect(ror32(address - USUAL_BANK_BASE, size / 2) < USUAL_BANK_SIZE / size, 1);
}

static inline bool load(struct board *b, struct insn *i, uint32_t address, unsigned size,
                        uint32_t *value) {
    if (is_fast(address, size)) {
        *value = get_bytes(b->memory.sram + (address - SRAM_BASE), size);
        return true;
    }
    uint32_t slow; /* apart from *value, which can then stay in a register */
    bool done = bus_load(b, i, address, size, &slow);
    *value = slow;
    return done;
}

static inline bool store(struct board *b, struct insn *i, uint32_t address, unsigned size,
                         uint32_t value) {
    if (is_fast(address, size)) {
        memcpy(b->memory.sram + (address - SRAM_BASE), &value, size);
        return true;
    }
    return bus_store(b, i, address, size, value);
}

static inline uint32_t logical(struct core *c, const struct insn *i, uint32_t result) {
    uint64_t carries = c->r[i->m] | BIT(CARRY_SET) | (uint64_t)c->c << CARRY_KEPT;
    c->c = carries >> i->variant & 1;
    return c->n = c->z = result;
}

static inline uint32_t accumulate(struct core *c, int64_t sum) {
    c->q |= sum != (int32_t)sum;
    return (uint32_t)sum;
}

static inline void set_long(uint32_t *r, const struct insn *i, uint64_t value) {
    r[i->d] = (uint32_t)value;
    r[i->a] = (uint32_t)(value >> 32);
}

static inline int32_t half(uint32_t word, unsigned top) {
    return (int16_t)(word >> 16 * (top & 1));
}

/* clang-format off */
#define NEXT goto *handlers[(++i)->handler]
#define OPERAND (shifted(i, r[i->m]) | i->imm)
#define ALU(name, plain, flagged)                                                   \
    name##_WATCHED: i->left = r[i->n], i->right = r[i->m];                          \
    name: { uint32_t x = r[i->n], y = OPERAND; r[i->d] = plain; NEXT; }             \
    name##S_WATCHED: i->left = r[i->n], i->right = r[i->m];                         \
    name##S: { uint32_t x = r[i->n], y = OPERAND; r[i->d] = flagged; NEXT; }
#define LOGICAL(name, result) ALU(name, result, logical(c, i, result))
/* Only a peripheral asks for attention, and never through the fast path. */
#define AFTER_ACCESS(size) if (!is_fast(i->address, size) && b->attention) { i++; goto END; } NEXT
#define ADDRESS (i->address = r[i->n] + (r[i->m] << i->rotate) + i->imm)
#define LOAD(name, type)                                                            \
    name: if (!load(b, i, ADDRESS, sizeof(type), &value)) { goto fault; }           \
    r[i->n] += i->step;                                                             \
    r[i->d] = (uint32_t)(type)value;                                                \
    if (sizeof(type) == 4 && i->d == PC) { goto exchange; }                         \
    AFTER_ACCESS(sizeof(type));
#define STORE(name, size)                                                           \
    name: if (!store(b, i, ADDRESS, size, r[i->d])) { goto fault; }                 \
    r[i->n] += i->step;                                                             \
    AFTER_ACCESS(size);
/* clang-format on */

struct insn *execute(struct board *b, struct insn *i, bool *jumped) {
    static const void *const handlers[] = {
#define X(name) &&name,
        FAST_OPS(X)
#undef X
#define X(name) [WATCHED(OP_##name)] = &&name##_WATCHED, &&name##S_WATCHED,
            X(AND) X(BIC) X(ORR) X(ORN) X(EOR) X(ADD) X(ADC) X(SUB) X(SBC) X(RSB)
#undef X
    };
    struct core *const c = &b->core;
    uint32_t *const r = c->r;
    uint32_t value = 0;
    goto *handlers[i->handler];

GUARD:
    i->skipped = !holds(c, i->cond);
    if (i->skipped) {
        note_variation(b, i, VARIATION_SKIPPED);
        NEXT;
    }
    r[PC] = i->pc;
    if (i->fpu && !claim_fpu(b, i)) {
        goto fault;
    }
    goto *handlers[i->guarded];
SLOW:
    if (i->op < OP_VMLA && i->unit != UNIT_DIVIDE) {
        i->right = r[i->m];
        execute_arithmetic(c, i);
        NEXT;
    }
    if (i->fpu) {
        execute_fpu(c, i);
        NEXT;
    }
    r[PC] = i->pc;
    if (!execute_system(b, i)) {
        goto fault;
    }
    if (i->jump) {
        value = r[PC];
        goto jump;
    }
NOP:
    NEXT;
MOV:
    r[i->d] = r[i->m];
    NEXT;

    /* clang-format off */
    LOGICAL(AND, x & y)
    LOGICAL(BIC, x & ~y)
    LOGICAL(ORR, x | y)
    LOGICAL(ORN, x | ~y)
    LOGICAL(EOR, x ^ y)
    ALU(ADD, x + y, add_with_carry(c, x, y, 0))
    ALU(ADC, x + y + c->c, add_with_carry(c, x, y, c->c))
    ALU(SUB, x - y, add_with_carry(c, x, ~y, 1))
    ALU(SBC, x + ~y + c->c, add_with_carry(c, x, ~y, c->c))
    ALU(RSB, y - x, add_with_carry(c, ~x, y, 1))
    LOAD(LDR, uint32_t)
    LOAD(LDRH, uint16_t)
    LOAD(LDRSH, int16_t)
    LOAD(LDRB, uint8_t)
    LOAD(LDRSB, int8_t)
    STORE(STR, 4)
    STORE(STRH, 2)
    STORE(STRB, 1)
    /* clang-format on */

INSERT:
    r[i->d] = (r[i->n] & ~i->field) | (OPERAND & i->field);
    NEXT;
MLA:
    r[i->d] = r[i->n] * r[i->m] + r[i->a];
    NEXT;
UMULL:
    set_long(r, i, (uint64_t)r[i->n] * r[i->m]);
    NEXT;
UMLAL:
    set_long(r, i, (uint64_t)r[i->n] * r[i->m] + ((uint64_t)r[i->a] << 32 | r[i->d]));
    NEXT;
UMAAL:
    /* These come in runs, whose ends the host predicts better than an indirect jump. */
    do {
        set_long(r, i, (uint64_t)r[i->n] * r[i->m] + r[i->d] + r[i->a]);
    } while ((++i)->handler == OP_UMAAL);
    goto *handlers[i->handler];
SMLAXY:
    r[i->d] = accumulate(c, (int64_t)half(r[i->n], i->variant >> 1) * half(r[i->m], i->variant) +
                                (int32_t)r[i->a]);
    NEXT;
SMLAWY:
    r[i->d] = accumulate(c, ((int64_t)(int32_t)r[i->n] * half(r[i->m], i->variant) >> 16) +
                                (int32_t)r[i->a]);
    NEXT;

LDR_OFFSET:
    i->address = r[i->n] + i->imm;
    if (!is_fast(i->address, 4)) {
        goto LDR;
    }
    r[i->d] = get_bytes(b->memory.sram + (i->address - SRAM_BASE), 4);
    NEXT;
STR_OFFSET:
    i->address = r[i->n] + i->imm;
    if (!is_fast(i->address, 4)) {
        goto STR;
    }
    memcpy(b->memory.sram + (i->address - SRAM_BASE), &r[i->d], 4);
    NEXT;
LDRD:
    {
        uint32_t high;
        if (!load(b, i, ADDRESS, 4, &value) || !load(b, i, i->address + 4, 4, &high)) {
            goto fault;
        }
        r[i->n] += i->step;
        r[i->d] = value;
        r[i->a] = high;
        AFTER_ACCESS(4);
    }
STRD:
    if (!store(b, i, ADDRESS, 4, r[i->d]) || !store(b, i, i->address + 4, 4, r[i->a])) {
        goto fault;
    }
    r[i->n] += i->step;
    AFTER_ACCESS(4);
LDM:
    {
        uint32_t base = r[i->n], address = ADDRESS;
        for (uint64_t list = i->writes; list; list &= list - 1, address += 4) {
            if (!load(b, i, address, 4, &value)) {
                r[i->n] = base; /* so that the instruction can be restarted */
                goto fault;
            }
            r[__builtin_ctzll(list)] = value;
        }
        r[i->n] += i->step;
        if (i->jump) {
            goto exchange;
        }
        AFTER_ACCESS(4);
    }
STM:
    {
        uint32_t address = ADDRESS;
        for (uint64_t list = i->reads; list; list &= list - 1, address += 4) {
            if (!store(b, i, address, 4, r[__builtin_ctzll(list)])) {
                goto fault;
            }
        }
        r[i->n] += i->step;
        AFTER_ACCESS(4);
    }

BCOND:
    if (holds(c, i->variant)) {
        goto B;
    }
    NEXT;
CBZ:
CBNZ:
    if ((r[i->n] == 0) == (i->op == OP_CBZ)) {
        goto B;
    }
    NEXT;
BL:
    r[LR] = i[1].pc | 1;
B:
    value = i->imm;
    goto jump;
BLX:
    value = r[i->m];
    r[LR] = i[1].pc | 1;
    goto exchange;
BX:
    value = r[i->m];
exchange:
    c->thumb = value & 1;
jump:
    r[PC] = value & ~1u;
    c->itstate = 0;
    *jumped = true;
    return i + 1;

fault:
END:
    r[PC] = i->pc;
    c->itstate = i->itstate;
    *jumped = false;
    return i;
}
