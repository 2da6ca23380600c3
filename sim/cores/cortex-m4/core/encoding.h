/* The decoder's tables. A pattern spells an encoding bit by bit, as the architecture manual does:
 * a letter is a bit of the field of that name, and a dot is ignored. The first match wins. */
#ifndef SIM_ENCODING_H
#define SIM_ENCODING_H

#include "insn.h"

/* Fields d, n, m and a are registers and i is the immediate; the rest is each form's own. */
struct fields {
    uint32_t value[128];
    uint8_t width[128];
};

/* Completes an instruction whose op, d, n, m, a and imm are filled in. It returns false for what
 * the manual calls undefined or unpredictable. `how` is the row's argument. */
typedef bool form(struct insn *i, const struct fields *f, unsigned how);

struct encoding {
    const char *pattern; /* NULL ends a table */
    enum op op;
    form *complete;
    unsigned how;
};

extern const struct encoding data_encodings[], memory_encodings[], control_encodings[],
    fpu_encodings[];

#define FIELD(letter) (f->value[(int)(letter)])
#define HAS(letter) (f->width[(int)(letter)] != 0)

static inline bool in_it_block(const struct insn *i) {
    return i->itstate != 0;
}

/* The plain data flow: d is written, and n, m and a are read. */
static inline void plain_flow(struct insn *i) {
    i->reads |= BIT(i->n) | BIT(i->m) | BIT(i->a);
    i->writes |= BIT(i->d);
}

static inline bool uses_pc(const struct insn *i) {
    return i->d == PC || i->n == PC || i->m == PC || i->a == PC;
}

#endif
