/* The rarer integer operations: shifts by register, division, saturation and packed arithmetic. */
#include "core.h"

static int32_t low(uint32_t x) {
    return (int16_t)x;
}

static int32_t high(uint32_t x) {
    return (int16_t)(x >> 16);
}

static int64_t clamp(int64_t x, unsigned bits, bool is_unsigned) {
    int64_t most = (int64_t)BIT(bits - !is_unsigned) - 1, least = is_unsigned ? 0 : -most - 1;
    return x > most ? most : x < least ? least : x;
}

static uint32_t saturate(struct core *c, int64_t x, unsigned bits, bool is_unsigned) {
    int64_t result = clamp(x, bits, is_unsigned);
    c->q |= result != x;
    return (uint32_t)result;
}

static uint32_t shift(struct core *c, unsigned variant, uint32_t x, unsigned amount) {
    unsigned capped = amount < 33 ? amount : 33;
    uint64_t wide; /* the result, with the last bit shifted out below it */
    switch (variant & 3) {
    case 0: wide = (uint64_t)x << capped << 1 | ((uint64_t)x << capped >> 32 & 1); break;
    case 1: wide = (uint64_t)x << 1 >> capped; break;
    case 2: wide = (uint64_t)((int64_t)(int32_t)x * 2 >> capped); break;
    default: wide = (uint64_t)ror32(x, amount) << 1 | ror32(x, amount) >> 31; break;
    }
    if (variant & 4) {
        c->n = c->z = (uint32_t)(wide >> 1);
        c->c = amount ? wide & 1 : c->c;
    }
    return (uint32_t)(wide >> 1);
}

/* Any data operation whose operand is rotated through the carry; op is the one to apply. */
static uint32_t with_rrx(struct core *c, enum op op, uint32_t x, uint32_t m) {
    bool sets_flags = (op - OP_AND) & 1;
    uint32_t y = c->c << 31 | m >> 1, result;
    struct core unused, *flags = sets_flags ? c : &unused;
    switch (op - sets_flags) {
    case OP_ADD: return add_with_carry(flags, x, y, 0);
    case OP_ADC: return add_with_carry(flags, x, y, c->c);
    case OP_SUB: return add_with_carry(flags, x, ~y, 1);
    case OP_SBC: return add_with_carry(flags, x, ~y, c->c);
    case OP_RSB: return add_with_carry(flags, ~x, y, 1);
    case OP_AND: result = x & y; break;
    case OP_BIC: result = x & ~y; break;
    case OP_ORR: result = x | y; break;
    case OP_ORN: result = x | ~y; break;
    default: result = x ^ y; break;
    }
    flags->c = m & 1;
    return flags->n = flags->z = result;
}

static uint32_t parallel(struct core *c, unsigned variant, uint32_t x, uint32_t y) {
    enum { PLAIN, SATURATING, HALVING };
    unsigned kind = variant & 3, lanes = variant >> 3 & 3, bits = lanes ? 16 : 8;
    bool is_unsigned = variant & 4, subtracts = variant & 32, crossed = lanes == 2;
    uint32_t mask = (1u << bits) - 1, result = 0, ge = 0;
    y = crossed ? ror32(y, 16) : y;
    for (unsigned at = 0; at < 32; at += bits) {
        int32_t left = is_unsigned ? (int32_t)(x >> at & mask) : sign_extend(x >> at, bits);
        int32_t right = is_unsigned ? (int32_t)(y >> at & mask) : sign_extend(y >> at, bits);
        bool minus = subtracts ^ (crossed && at == 0);
        int64_t lane = minus ? left - right : left + right;
        if (is_unsigned && !minus ? lane > mask : lane >= 0) {
            ge |= (bits == 16 ? 3u : 1u) << at / 8;
        }
        lane = kind == SATURATING ? clamp(lane, bits, is_unsigned) : lane >> (kind == HALVING);
        result |= ((uint32_t)lane & mask) << at;
    }
    c->ge = kind == PLAIN ? ge : c->ge;
    return result;
}

static uint32_t reverse_bits(uint32_t x) {
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    return __builtin_bswap32((x & 0x0F0F0F0F) << 4 | (x >> 4 & 0x0F0F0F0F));
}

/* The sum or difference of the two products of halves; crossed swaps y's halves. */
static int64_t dual_product(uint32_t x, uint32_t y, bool crossed, bool minus) {
    y = crossed ? ror32(y, 16) : y;
    int64_t top = high(x) * high(y);
    return low(x) * low(y) + (minus ? -top : top);
}

static uint64_t long_result(const struct insn *i, uint32_t x, uint32_t y, uint64_t sum) {
    switch (i->op) {
    case OP_SMULL: return (uint64_t)((int64_t)(int32_t)x * (int32_t)y);
    case OP_SMLAL: return sum + (uint64_t)((int64_t)(int32_t)x * (int32_t)y);
    case OP_SMLALD: return sum + (uint64_t)dual_product(x, y, i->variant & 1, i->variant & 2);
    default:
        return sum + (uint64_t)(int64_t)((i->variant & 2 ? high(x) : low(x)) *
                                         (i->variant & 1 ? high(y) : low(y)));
    }
}

static uint32_t result(struct core *c, const struct insn *i, uint32_t x, uint32_t y, uint32_t a) {
    uint32_t operand = shifted(i, y), sum = 0;
    switch (i->op) {
    case OP_SHIFT: return shift(c, i->variant, x, y & 0xFF);
    case OP_RRX: return with_rrx(c, i->variant, x, y);
    case OP_MULS: return c->n = c->z = x * y;
    case OP_MLS: return a - x * y;
    case OP_SMLAD:
    case OP_SMLSD: {
        int64_t total = dual_product(x, y, i->variant, i->op == OP_SMLSD) + (int32_t)a;
        c->q |= total != (int32_t)total;
        return (uint32_t)total;
    }
    case OP_SMMLA:
    case OP_SMMLS: {
        uint64_t product = (uint64_t)((int64_t)(int32_t)x * (int32_t)y);
        uint64_t start = (uint64_t)a << 32 | (uint64_t)i->variant << 31;
        return (uint32_t)((i->op == OP_SMMLA ? start + product : start - product) >> 32);
    }
    case OP_SDIV: return y ? (uint32_t)((int64_t)(int32_t)x / (int32_t)y) : 0;
    case OP_UDIV: return y ? x / y : 0;
    case OP_SBFX: return (uint32_t)sign_extend(operand, i->variant + 1);
    case OP_EXTEND: return x + (uint32_t)sign_extend(operand, i->keep == 0xFF ? 8 : 16);
    case OP_EXTEND16:
        operand |= i->variant ? 0 : (operand & 0x00800080) * 0x1FE;
        return ((x + operand) & 0xFFFF) | ((x >> 16) + (operand >> 16)) << 16;
    case OP_CLZ: return y ? (uint32_t)__builtin_clz(y) : 32;
    case OP_RBIT: return reverse_bits(y);
    case OP_REV: return __builtin_bswap32(y);
    case OP_REV16: return ror32(__builtin_bswap32(y), 16);
    case OP_REVSH: return (uint32_t)high(__builtin_bswap32(y));
    case OP_SAT: return saturate(c, (int32_t)operand, i->imm, i->variant);
    case OP_SAT16:
        return (saturate(c, low(y), i->imm, i->variant) & 0xFFFF) |
               saturate(c, high(y), i->imm, i->variant) << 16;
    case OP_QADD: {
        int64_t term = (int32_t)(i->variant & 1 ? saturate(c, 2 * (int64_t)(int32_t)x, 32, 0) : x);
        return saturate(c, (int32_t)y + (i->variant & 2 ? -term : term), 32, false);
    }
    case OP_PARALLEL: return parallel(c, i->variant, x, y);
    case OP_SEL:
        for (unsigned k = 0; k < 4; k++) {
            sum |= (c->ge >> k & 1 ? x : y) & 0xFFu << 8 * k;
        }
        return sum;
    default: /* OP_USADA8 */
        for (unsigned at = 0; at < 32; at += 8) {
            int32_t difference = (int32_t)(x >> at & 0xFF) - (int32_t)(y >> at & 0xFF);
            sum += (uint32_t)(difference < 0 ? -difference : difference);
        }
        return a + sum;
    }
}

void execute_arithmetic(struct core *c, const struct insn *i) {
    uint32_t *r = c->r;
    if (i->op == OP_SMULL || i->op == OP_SMLAL || i->op == OP_SMLALXY || i->op == OP_SMLALD) {
        uint64_t value = long_result(i, r[i->n], r[i->m], (uint64_t)r[i->a] << 32 | r[i->d]);
        r[i->d] = (uint32_t)value;
        r[i->a] = (uint32_t)(value >> 32);
    } else {
        r[i->d] = result(c, i, r[i->n], r[i->m], r[i->a]);
    }
}
