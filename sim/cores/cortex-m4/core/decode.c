/* Matches an instruction against the tables of encodings. */
#include "encoding.h"

#include <stddef.h>

static bool matches(const char *pattern, uint32_t word, unsigned bits) {
    for (; *pattern; pattern++) {
        if (*pattern == ' ') {
            continue;
        }
        if (bits-- == 0 || *pattern == ((word >> bits & 1) ? '0' : '1')) {
            return false;
        }
    }
    return bits == 0;
}

static void extract(struct fields *f, const char *pattern, uint32_t word, unsigned bits) {
    for (; *pattern; pattern++) {
        if (*pattern != ' ') {
            FIELD(*pattern) = FIELD(*pattern) << 1 | (word >> --bits & 1);
            f->width[(int)*pattern]++;
        }
    }
}

static const struct encoding *find(uint32_t word, unsigned bits) {
    static const struct encoding *const tables[] = {control_encodings, data_encodings,
                                                    memory_encodings, fpu_encodings};
    for (size_t t = 0; t < sizeof tables / sizeof *tables; t++) {
        for (const struct encoding *e = tables[t]; e->pattern; e++) {
            if (matches(e->pattern, word, bits)) {
                return e;
            }
        }
    }
    return NULL;
}

static bool complete(struct insn *i, uint32_t word) {
    const struct encoding *e = find(word, 8u * i->size);
    if (!e) {
        return false;
    }
    struct fields fields = {0}, *f = &fields;
    extract(f, e->pattern, word, 8u * i->size);
    i->op = e->op;
    i->d = HAS('d') ? FIELD('d') : DISCARD;
    i->n = HAS('n') ? FIELD('n') : ZERO;
    i->m = HAS('m') ? FIELD('m') : ZERO;
    i->a = HAS('a') ? FIELD('a') : ZERO;
    i->imm = FIELD('i');
    if (e->complete && !e->complete(i, f, e->how)) {
        return false;
    }
    bool more_in_it_block = i->itstate & 7;
    return !(i->jump && more_in_it_block);
}

uint8_t decode(struct insn *i, uint32_t pc, uint16_t first, uint16_t second, uint8_t itstate) {
    const struct insn blank = {
        .op = OP_UNDEFINED,
        .d = DISCARD,
        .n = ZERO,
        .m = ZERO,
        .a = ZERO,
        .pc = pc,
        .cycles = 1,
        .size = is_wide(first) ? 4 : 2,
        .cond = itstate ? itstate >> 4 : COND_ALWAYS,
        .itstate = itstate,
    };
    *i = blank;
    if (!complete(i, is_wide(first) ? (uint32_t)first << 16 | second : first)) {
        *i = blank;
    }
    i->reads &= ~(BIT(ZERO) | BIT(DISCARD));
    i->writes &= ~(BIT(ZERO) | BIT(DISCARD));
    i->handler = i->guarded = i->op < OP_SHIFT ? i->op : OP_SLOW;
    if (i->unit == UNIT_IT) {
        return (uint8_t)i->imm;
    }
    return itstate & 7 ? (itstate & 0xE0) | (itstate << 1 & 0x1F) : 0;
}
