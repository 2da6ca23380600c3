/* FPv4-SP arithmetic. Each result is computed exactly, as a double and the sign of its error, and
 * rounded here; so the host's rounding mode, flags and NaN rules play no part. */
#include "core.h"

#include <math.h>
#include <string.h>

enum { INVALID = 1, DIVIDE_BY_ZERO = 2, OVERFLOWED = 4, UNDERFLOWED = 8, INEXACT = 16 };
enum {
    DENORMAL_INPUT = 128,
    FLUSH = 1 << 24,
    DEFAULT_NAN_MODE = 1 << 25,
    ALTERNATE_HALF = 1 << 26
};
enum { TO_NEAREST, TO_PLUS, TO_MINUS, TO_ZERO };
#define SIGN 0x80000000u
#define INFINITE 0x7F800000u
#define QUIET 0x00400000u
#define DEFAULT_NAN (INFINITE | QUIET)

struct format {
    int exponent_bits, fraction_bits;
};
static const struct format SINGLE = {8, 23}, HALF = {5, 10};

static bool is_nan(uint32_t x) {
    return (x & ~SIGN) > INFINITE;
}

static bool is_signalling(uint32_t x) {
    return is_nan(x) && !(x & QUIET);
}

static unsigned rounding(const struct core *c) {
    return c->fpscr >> 22 & 3;
}

static double unpack(struct core *c, uint32_t x) {
    if (c->fpscr & FLUSH && !(x & INFINITE) && x << 1) {
        c->fpscr |= DENORMAL_INPUT;
        x &= SIGN;
    }
    float value;
    memcpy(&value, &x, sizeof value);
    return value;
}

static uint32_t invalid(struct core *c) {
    c->fpscr |= INVALID;
    return DEFAULT_NAN;
}

/* Of three operands with a NaN among them, the first signalling one, else the first. */
static uint32_t propagate(struct core *c, uint32_t x, uint32_t y, uint32_t z) {
    uint32_t nan = is_signalling(x)   ? x
                   : is_signalling(y) ? y
                   : is_signalling(z) ? z
                   : is_nan(x)        ? x
                   : is_nan(y)        ? y
                                      : z;
    c->fpscr |= is_signalling(nan) ? INVALID : 0;
    return c->fpscr & DEFAULT_NAN_MODE ? DEFAULT_NAN : nan | QUIET;
}

/* Rounds a magnitude to an integer; `error` has the sign of the true magnitude minus this one. */
static double round_magnitude(double x, double error, bool negative, unsigned mode, bool *inexact) {
    double whole = floor(x), rest = x - whole;
    if (rest == 0 && error < 0) {
        whole--, rest = 1;
    }
    *inexact = rest != 0 || error != 0;
    bool up = mode == TO_NEAREST
                  ? rest > 0.5 || (rest == 0.5 && (error > 0 || (error == 0 && fmod(whole, 2))))
                  : *inexact && mode == (negative ? TO_MINUS : TO_PLUS);
    return whole + up;
}

static uint32_t pack(struct core *c, double x, double error, struct format to) {
    bool single = to.fraction_bits == SINGLE.fraction_bits, negative = signbit(x), inexact;
    uint32_t sign = (uint32_t)negative << (to.exponent_bits + to.fraction_bits);
    uint32_t infinite = ((1u << to.exponent_bits) - 1) << to.fraction_bits;
    if (x == 0 || isinf(x)) {
        return sign | (x == 0 ? 0 : infinite);
    }
    int least = 2 - (1 << (to.exponent_bits - 1)), exponent;
    error = negative ? -error : error;
    bool just_below_power = frexp(fabs(x), &exponent) == 0.5 && error < 0;
    exponent -= 1 + just_below_power;
    bool tiny = exponent < least;
    if (tiny && single && c->fpscr & FLUSH) {
        c->fpscr |= UNDERFLOWED;
        return sign;
    }
    exponent = tiny ? least : exponent;
    double digits = round_magnitude(ldexp(fabs(x), to.fraction_bits - exponent), error, negative,
                                    rounding(c), &inexact);
    uint64_t bits = ((uint64_t)(exponent - least) << to.fraction_bits) + (uint64_t)digits;
    if (!single && c->fpscr & ALTERNATE_HALF) {
        if (bits > 0x7FFF) {
            c->fpscr |= INVALID;
            return sign | 0x7FFF;
        }
    } else if (bits >= infinite) {
        c->fpscr |= OVERFLOWED | INEXACT;
        bool away = rounding(c) == TO_NEAREST || rounding(c) == (negative ? TO_MINUS : TO_PLUS);
        return sign | (infinite - !away);
    }
    c->fpscr |= !inexact ? 0 : tiny ? INEXACT | UNDERFLOWED : INEXACT;
    return sign | (uint32_t)bits;
}

static uint32_t pack_sum(struct core *c, double x, double y) {
    double sum = x + y, part = sum - x;
    if (isnan(sum)) {
        return invalid(c);
    }
    if (sum == 0 && !signbit(x) != !signbit(y)) {
        return rounding(c) == TO_MINUS ? SIGN : 0;
    }
    return pack(c, sum, (x - (sum - part)) + (y - part), SINGLE); /* Knuth's two-sum */
}

static uint32_t add(struct core *c, uint32_t x, uint32_t y, bool minus) {
    double left = unpack(c, x), right = unpack(c, y);
    return is_nan(x) || is_nan(y) ? propagate(c, x, y, 0)
                                  : pack_sum(c, left, minus ? -right : right);
}

static uint32_t multiply(struct core *c, uint32_t x, uint32_t y) {
    double product = unpack(c, x) * unpack(c, y); /* exact: 48 bits */
    if (is_nan(x) || is_nan(y)) {
        return propagate(c, x, y, 0);
    }
    return isnan(product) ? invalid(c) : pack(c, product, 0, SINGLE);
}

static uint32_t fused(struct core *c, uint32_t addend, uint32_t x, uint32_t y) {
    double start = unpack(c, addend), product = unpack(c, x) * unpack(c, y);
    if (isnan(product) && !is_nan(x) && !is_nan(y) && !is_signalling(addend)) {
        return invalid(c);
    }
    return isnan(start) || isnan(product) ? propagate(c, addend, x, y)
                                          : pack_sum(c, start, product);
}

static uint32_t divide(struct core *c, uint32_t x, uint32_t y) {
    double top = unpack(c, x), bottom = unpack(c, y), quotient = top / bottom;
    if (isnan(quotient)) {
        return is_nan(x) || is_nan(y) ? propagate(c, x, y, 0) : invalid(c);
    }
    c->fpscr |= bottom == 0 && !isinf(top) ? DIVIDE_BY_ZERO : 0;
    return pack(c, quotient, fma(-quotient, bottom, top) / bottom, SINGLE);
}

static uint32_t square_root(struct core *c, uint32_t x) {
    double value = unpack(c, x), root = sqrt(value);
    if (isnan(root)) {
        return is_nan(x) ? propagate(c, x, 0, 0) : invalid(c);
    }
    return pack(c, root, fma(-root, root, value), SINGLE);
}

static void compare(struct core *c, uint32_t x, uint32_t y, bool quiet_nan_is_invalid) {
    double left = unpack(c, x), right = unpack(c, y);
    uint32_t nzcv = left == right ? 6 : left < right ? 8 : left > right ? 2 : 3;
    c->fpscr = (c->fpscr & 0x0FFFFFFF) | nzcv << 28;
    if (is_signalling(x) || is_signalling(y) || (nzcv == 3 && quiet_nan_is_invalid)) {
        c->fpscr |= INVALID;
    }
}

static uint32_t to_half(struct core *c, uint32_t x) {
    double value = unpack(c, x);
    uint32_t sign = x >> 31 << 15;
    if (!isfinite(value) && c->fpscr & ALTERNATE_HALF) {
        c->fpscr |= INVALID;
        return sign | (is_nan(x) ? 0 : 0x7FFF);
    }
    if (is_nan(x)) {
        uint32_t nan = propagate(c, x, 0, 0);
        return nan >> 31 << 15 | 0x7C00 | (nan >> 13 & 0x3FF);
    }
    return pack(c, value, 0, HALF);
}

static uint32_t from_half(struct core *c, uint32_t x) {
    uint32_t sign = x >> 15 << 31, exponent = x >> 10 & 31, fraction = x & 0x3FF;
    if (exponent == 31 && !(c->fpscr & ALTERNATE_HALF)) {
        return fraction ? propagate(c, sign | INFINITE | fraction << 13, 0, 0) : sign | INFINITE;
    }
    double size = exponent ? ldexp(1024 + fraction, (int)exponent - 25) : ldexp(fraction, -24);
    return sign | pack(c, size, 0, SINGLE);
}

static uint32_t to_fixed(struct core *c, const struct insn *i, uint32_t x) {
    bool is_signed = i->variant & 1, negative = x >> 31, inexact;
    double most = ldexp(1, (int)i->keep - is_signed) - 1, least = is_signed ? -most - 1 : 0;
    double size = fmin(ldexp(fabs(unpack(c, x)), (int)i->imm), 0x1p40);
    size = round_magnitude(size, 0, negative, i->variant & 2 ? TO_ZERO : rounding(c), &inexact);
    double value = negative ? -size : size;
    if (is_nan(x) || value > most || value < least) {
        c->fpscr |= INVALID;
        return is_nan(x) ? 0 : (uint32_t)(int64_t)(negative ? least : most);
    }
    c->fpscr |= inexact ? INEXACT : 0;
    return (uint32_t)(int64_t)value;
}

static uint32_t to_float(struct core *c, const struct insn *i, uint32_t x, bool fixed_point) {
    x = i->keep == 16 ? x & 0xFFFF : x;
    double value = i->variant & 1 ? (double)sign_extend(x, i->keep) : (double)x;
    uint32_t mode = c->fpscr & 3u << 22;
    c->fpscr ^= fixed_point ? mode : 0; /* fixed point always rounds to nearest */
    uint32_t result = pack(c, ldexp(value, -(int)i->imm), 0, SINGLE);
    c->fpscr |= mode;
    return result;
}

void execute_fpu(struct core *c, const struct insn *i) {
    uint32_t *r = c->r, *d = &r[i->d], x = r[i->n], y = r[i->m];
    uint32_t flip = i->variant ? SIGN : 0;
    unsigned top = 16 * (i->variant & 1);
    switch (i->op) {
    case OP_VMLA: *d = add(c, *d, multiply(c, x, y) ^ flip, false); break;
    case OP_VNMLA: *d = add(c, *d ^ SIGN, multiply(c, x, y) ^ flip, false); break;
    case OP_VFMA: *d = fused(c, *d, x ^ flip, y); break;
    case OP_VFNMA: *d = fused(c, *d ^ SIGN, x ^ flip, y); break;
    case OP_VMUL: *d = multiply(c, x, y) ^ flip; break;
    case OP_VADD: *d = add(c, x, y, i->variant); break;
    case OP_VDIV: *d = divide(c, x, y); break;
    case OP_VSQRT: *d = square_root(c, y); break;
    case OP_VCMP: compare(c, *d, y, i->variant); break;
    case OP_VCVT_HALF:
        *d = i->variant & 2 ? (*d & ~(0xFFFFu << top)) | to_half(c, y) << top
                            : from_half(c, y >> top & 0xFFFF);
        break;
    case OP_VCVT_TO_FLOAT: *d = to_float(c, i, y, i->variant & 4); break;
    case OP_VCVT_TO_FIXED: *d = to_fixed(c, i, y); break;
    case OP_VMOV_PAIR:
        if (i->variant) {
            *d = y, r[i->a] = r[i->m + 1];
        } else {
            r[i->m] = *d, r[i->m + 1] = r[i->a];
        }
        break;
    case OP_VMSR: c->fpscr = y & 0xF7C0009F; break;
    default: /* OP_VMRS */
        if (i->d == PC) {
            set_nzcv(c, c->fpscr);
        } else {
            *d = c->fpscr;
        }
    }
}
