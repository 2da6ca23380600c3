/* The interpreter. An ATmega has no cache and no pipeline stall, so a count is the sum of the
 * manual's cycles for each instruction. */
#include "board.h"

static inline void set_result(struct flags *f, unsigned result, unsigned overflow) {
    f->nonzero = f->negative = result;
    f->overflow = overflow;
    f->sign = result ^ overflow;
}

/* Of a + b or a - b with any carry, which is in bit 8 of the result. */
static inline uint8_t arithmetic(struct flags *f, unsigned a, unsigned b, unsigned result) {
    f->half = a ^ b ^ result; /* the carry into each bit */
    f->carry = result >> 8 & 1;
    set_result(f, result, f->half ^ result >> 1);
    return (uint8_t)result;
}

/* Z stays set only if every byte so far was zero. */
static inline uint8_t subtract_with_carry(struct flags *f, unsigned a, unsigned b) {
    unsigned before = f->nonzero;
    uint8_t result = arithmetic(f, a, b, a - b - f->carry);
    f->nonzero |= before;
    return result;
}

static inline uint8_t logical(struct flags *f, unsigned result, bool overflows) {
    set_result(f, result, (unsigned)overflows << 7);
    return (uint8_t)result;
}

static inline uint8_t shift_right(struct flags *f, unsigned a, unsigned top) {
    f->carry = a & 1;
    return logical(f, a >> 1 | top << 7, top ^ f->carry);
}

static inline void set_pair(uint8_t *registers, unsigned low, unsigned value) {
    registers[low] = (uint8_t)value;
    registers[low + 1] = (uint8_t)(value >> 8);
}

/* Adds k or -k. */
static inline void add_to_pair(struct flags *f, uint8_t *registers, unsigned low, int k) {
    unsigned a = pair(registers, low), result = a + (unsigned)k;
    f->carry = result >> 16 & 1;
    set_result(f, result >> 8, (a ^ result ^ result >> 1) >> 8);
    f->nonzero |= result;
    set_pair(registers, low, result);
}

static inline void set_product(struct flags *f, uint8_t *registers, unsigned product,
                               bool doubles) {
    f->carry = product >> 15 & 1;
    set_pair(registers, 0, product << doubles);
    f->nonzero = registers[0] | registers[1];
}

static inline uint8_t with_bit(uint8_t byte, unsigned bit, bool value) {
    return (uint8_t)((byte & ~(1 << bit)) | value << bit);
}

static inline uint16_t step_pointer(struct board *b, const struct insn *i) {
    uint16_t address = data_address(b, i);
    if (i->variant & (INCREMENTS | DECREMENTS)) {
        set_pair(b->r, i->r, address + (i->variant == INCREMENTS));
    }
    return address;
}

static void read_flash(struct board *b, const struct insn *i) {
    uint32_t address = flash_address(b, i);
    b->r[i->d] = b->memory.flash[address];
    if (i->variant & INCREMENTS) {
        set_pair(b->r, Z, address + 1);
        if (i->variant & EXTENDED) {
            b->io.registers[RAMPZ] = (uint8_t)((address + 1) >> 16);
        }
    }
}

static uint32_t target_of(const struct board *b, const struct insn *i) {
    unsigned page = i->variant & EXTENDED ? b->io.registers[EIND] : 0;
    return i->variant & THROUGH_Z ? (page << 16 | pair(b->r, Z)) % FLASH_WORDS : i->k;
}

static void skip_if(struct board *b, bool skips) {
    unsigned words = skips ? decode(&b->memory, b->pc).words : 0;
    b->pc += words;
    b->cycles += words;
}

static void pop_return_address(struct board *b) {
    b->pc = 0;
    for (unsigned k = 0; k < PC_BYTES; k++) {
        b->pc = (b->pc << 8 | read_data(b, ++b->sp)) % FLASH_WORDS;
    }
}

/* What is rare, or needs more of the board than the inner loop keeps. PC is past it already. */
static void execute_slowly(struct board *b, const struct insn *i, uint16_t address) {
    uint8_t *d = &b->r[i->d];
    switch (i->op) {
    case OP_LOAD:
    case OP_POP: *d = read_data(b, address); break;
    case OP_STORE:
    case OP_PUSH: write_data(b, address, *d); break;
    case OP_SET_FLAG: set_sreg(b, with_bit(get_sreg(b), i->bit, i->variant)); break;
    case OP_SET_IO_BIT:
        write_data(b, i->k, with_bit(read_data(b, i->k), i->bit, i->variant));
        break;
    case OP_SKIP_IF_EQUAL: skip_if(b, *d == b->r[i->r]); break;
    case OP_SKIP_IF_BIT: skip_if(b, (*d >> i->bit & 1) == i->variant); break;
    case OP_SKIP_IF_IO_BIT: skip_if(b, (read_data(b, i->k) >> i->bit & 1) == i->variant); break;
    case OP_CALL:
        for (unsigned k = 0; k < PC_BYTES; k++) {
            write_data(b, b->sp--, (uint8_t)(b->pc >> 8 * k));
        }
        /* fall through */
    case OP_JUMP: b->pc = target_of(b, i); break;
    case OP_RETURN:
        pop_return_address(b);
        b->io.registers[SREG] |= i->variant << FLAG_I;
        break;
    case OP_SLEEP:
        b->pc = b->stopping_pc;
        stop(b, SIM_IDLE, "asleep with nothing to wake it");
        break;
    }
}

#define HANDLER(name) [OP_##name] = &&name,
#define RUN(next)              \
    do {                       \
        cycles += i->cycles;   \
        last = i, i = (next);  \
        if (cycles >= until) { \
            goto leave;        \
        }                      \
        goto *handlers[i->op]; \
    } while (0)
#define NEXT RUN(i + 1)
#define D r[i->d]
#define R r[i->r]

const struct insn *execute(struct board *b, uint64_t until) {
    static const void *const handlers[] = {OPS(HANDLER)};
    uint8_t *const r = b->r;
    struct insn *i = &b->code[b->pc];
    const struct insn *last = NULL;
    struct flags f = b->flags;
    uint64_t cycles = b->cycles;
    uint16_t address = 0;
    goto *handlers[i->op];

    /* clang-format off */
NOP: MARK: NEXT;
ADD:  D = arithmetic(&f, D, R, D + R); NEXT;
ADC:  D = arithmetic(&f, D, R, D + R + f.carry); NEXT;
SUB:  D = arithmetic(&f, D, R, D - R); NEXT;
SBC:  D = subtract_with_carry(&f, D, R); NEXT;
CP:   arithmetic(&f, D, R, D - R); NEXT;
CPC:  subtract_with_carry(&f, D, R); NEXT;
NEG:  D = arithmetic(&f, 0, D, -D); NEXT;
AND:  D = logical(&f, D & R, false); NEXT;
OR:   D = logical(&f, D | R, false); NEXT;
EOR:  D = logical(&f, D ^ R, false); NEXT;
COM:  D = logical(&f, ~D, false); f.carry = 1; NEXT;
INC:  D = logical(&f, D + 1, D == 0x7F); NEXT;
DEC:  D = logical(&f, D - 1, D == 0x80); NEXT;
ASR:  D = shift_right(&f, D, D >> 7); NEXT;
LSR:  D = shift_right(&f, D, 0); NEXT;
ROR:  D = shift_right(&f, D, f.carry); NEXT;
SWAP: D = (uint8_t)(D << 4 | D >> 4); NEXT;
MOV:  D = R; NEXT;
MOVW: set_pair(r, i->d, pair(r, i->r)); NEXT;
ADIW: add_to_pair(&f, r, i->d, (int)i->k); NEXT;
SBIW: add_to_pair(&f, r, i->d, -(int)i->k); NEXT;
MUL:  set_product(&f, r, D * R, false); NEXT;
LPM:  read_flash(b, i); NEXT;
BST:  b->io.registers[SREG] = with_bit(b->io.registers[SREG], FLAG_T, D >> i->bit & 1); NEXT;
BLD:  D = with_bit(D, i->bit, b->io.registers[SREG] >> FLAG_T & 1); NEXT;
    /* clang-format on */
MUL_OTHER:
    set_product(&f, r,
                (unsigned)((i->variant & D_IS_SIGNED ? (int8_t)D : D) *
                           (i->variant & R_IS_SIGNED ? (int8_t)R : R)),
                i->variant & DOUBLES);
    NEXT;
BRANCH:
    if (((pack_flags(f) | b->io.registers[SREG]) >> i->bit & 1) == i->variant) {
        cycles++;
        RUN(&b->code[i->k]);
    }
    NEXT;
POP:
    address = ++b->sp;
    goto load;
LOAD:
    address = step_pointer(b, i);
load:
    if ((uint16_t)(address - RAM_START) >= RAM_SIZE) {
        goto slowly;
    }
    D = b->memory.ram[address - RAM_START];
    RUN(i + i->words);
PUSH:
    address = b->sp--;
    until = b->sp < b->lowest_sp ? 0 : until;
    goto store;
STORE:
    address = step_pointer(b, i);
store:
    if ((uint16_t)(address - RAM_START) >= RAM_SIZE) {
        goto slowly;
    }
    b->memory.ram[address - RAM_START] = D;
    RUN(i + i->words);
UNDECODED:
    *i = decode(&b->memory, (uint32_t)(i - b->code));
    goto *handlers[i->op];

    /* clang-format off */
SET_FLAG: SET_IO_BIT: SKIP_IF_EQUAL: SKIP_IF_BIT: SKIP_IF_IO_BIT: JUMP: CALL: RETURN: SLEEP:
slowly: /* clang-format on */
    b->stopping_pc = (uint32_t)(i - b->code);
    b->flags = f, b->cycles = cycles + i->cycles, b->pc = b->stopping_pc + i->words;
    execute_slowly(b, i, address);
    return i;
BREAKPOINT:
UNDEFINED:
leave:
    b->flags = f, b->cycles = cycles, b->pc = (uint32_t)(i - b->code);
    return last;
}
