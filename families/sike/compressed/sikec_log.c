/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "sikec_log.h"

#include "pkm4_secrets.h"

enum { PIECES = SIKEC_LOG_PIECES, DENSE = SIKEC_LOG_DENSE_HEIGHT, MOST_DIGITS = 48 };

typedef struct {
    const sikec_group *group;
    int piece_radix, radix;
    unsigned found;
    int16_t digits[MOST_DIGITS];
    int8_t pieces[MOST_DIGITS][PIECES];
} search;

static void split_digit(int8_t pieces[PIECES], int digit, const search *s) {
    for (unsigned place = 0; place + 1 < PIECES; place++) {
        int piece = (digit + s->radix + SIKEC_LOG_MULTIPLES) % s->piece_radix - SIKEC_LOG_MULTIPLES;
        pieces[place] = (int8_t)piece;
        digit = (digit - piece) / s->piece_radix;
    }
    pieces[PIECES - 1] = (int8_t)digit;
}

/* Of a unit of height 1. Its inverse is its conjugate, whose imaginary part has the other parity.
 */
static PKM4_OWN_FRAME void look_up(search *s, fp2 *unit) {
    sikec_reduce(unit);
    const uint32_t *fingerprints = s->group->fingerprints;
    int digit = s->radix / 2;
    while (digit && (fingerprints[digit] ^ unit->re.word[0]) > 1) {
        digit--;
    }
    if ((fingerprints[digit] ^ unit->im.word[0]) & 1) {
        digit = -digit;
    }
    split_digit(s->pieces[s->found], digit, s);
    s->digits[s->found++] = (int16_t)digit;
}

static PKM4_OWN_FRAME void remove_piece(fp2 *unit, const sikec_log_row row, int piece) {
    if (piece > 0) {
        fp2_mul(unit, unit, &row[piece - 1]);
    } else if (piece < 0) {
        fp2 inverse;
        inverse.re = row[-piece - 1].re;
        fp_sub(&inverse.im, &sike_zero.im, &row[-piece - 1].im);
        fp2_mul(unit, unit, &inverse);
    }
}

/* Takes the last `count` digits that were found out of a unit, which lowers it by as much. */
static PKM4_OWN_FRAME void remove_digits(const search *s, fp2 *unit, unsigned height,
                                         unsigned count) {
    const sikec_group *group = s->group;
    const int8_t (*pieces)[PIECES] = &s->pieces[s->found - count];
    unsigned sparse = height <= DENSE ? 0 : height - DENSE < count ? height - DENSE : count;
    if (sparse) { /* by Horner's rule over the places */
        int8_t top[PIECES];
        bool is_top = height == group->digits;
        split_digit(top, s->digits[0] / group->padding, s);
        const sikec_log_row *highest = &group->rows[DENSE * PIECES + height - DENSE - 1];
        fp2 power;
        fp2_add(&power, &sike_one, &sike_one);
        for (unsigned place = PIECES; place-- > 0;) {
            for (unsigned k = 0; k < sparse; k++) {
                remove_piece(&power, *(highest - k), is_top && !k ? top[place] : pieces[k][place]);
            }
            sikec_unit_power(&power, group->prime, place ? group->piece_width : 0);
        }
        sikec_mul_real(&power, &power, &sikec_half);
        fp2_mul(unit, unit, &power);
    }
    for (unsigned k = sparse; k < count; k++) {
        for (unsigned place = 0; place < PIECES; place++) {
            remove_piece(unit, group->rows[(height - k - 1) * PIECES + place], pieces[k][place]);
        }
    }
}

/* Finds all of the unit's digits, and uses it up. */
static void solve(search *s, fp2 *unit, unsigned height) {
    const sikec_group *group = s->group;
    while (height > 1) {
        unsigned low = group->next_height[height];
        fp2 power = *unit;
        sikec_unit_power(&power, group->prime, (height - low) * PIECES * group->piece_width);
        solve(s, &power, low);
        remove_digits(s, unit, height, low);
        height -= low;
    }
    look_up(s, unit);
}

/* x = x factor + digit, in two's complement. */
static void append(sikec_scalar *x, int factor, int digit) {
    int64_t sum = digit;
    for (unsigned k = 0; k < SIKEC_SCALAR_WORDS; k++, sum >>= 32) {
        x->word[k] = (uint32_t)(sum += (int64_t)x->word[k] * factor);
    }
}

PKM4_OWN_FRAME void sikec_log(sikec_scalar *logarithm, const fp2 *unit, const sikec_group *group) {
    search s = {.group = group, .piece_radix = 1, .radix = 1};
    for (unsigned k = 0; k < group->piece_width; k++) {
        s.piece_radix *= group->prime;
    }
    for (unsigned k = 0; k < PIECES; k++) {
        s.radix *= s.piece_radix;
    }
    fp2 copy = *unit;
    solve(&s, &copy, group->digits);

    *logarithm = (sikec_scalar){{0}};
    for (unsigned k = group->digits; --k;) {
        append(logarithm, s.radix, s.digits[k]);
    }
    append(logarithm, s.radix / group->padding, s.digits[0] / group->padding);
    if (logarithm->word[SIKEC_SCALAR_WORDS - 1] >> 31) {
        append(logarithm, -1, 0);
        sikec_scalar_negate(logarithm, logarithm, group->ring);
    }
}
