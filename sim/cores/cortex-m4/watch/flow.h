/* How secret bits pass from register to register. */
#ifndef SIM_FLOW_H
#define SIM_FLOW_H

#include "watch.h"

#define ALL UINT32_MAX
#define STICKY (BIT(FLAG_Q) | BIT(FLAG_FP_ERRORS))

static inline uint32_t get(const struct register_taint *t, unsigned reg) {
    return t->partly >> reg & 1 ? t->bits[reg] : -(uint32_t)(t->secret >> reg & 1);
}

static inline void set(struct register_taint *t, unsigned reg, uint32_t bits) {
    t->secret = (t->secret & ~BIT(reg)) | (uint64_t)(bits != 0) << reg;
    t->partly = (t->partly & ~BIT(reg)) | (uint64_t)(bits != 0 && bits != ALL) << reg;
    t->bits[reg] = bits;
}

static inline void set_all(struct register_taint *t, uint64_t registers, bool secret) {
    t->secret = (t->secret & ~(registers & ~STICKY)) | (registers & -(uint64_t)secret);
    t->partly &= ~registers;
}

/* Flags, as the bits of APSR or of FPSCR. */
uint32_t get_flags(const struct register_taint *t, uint64_t flags);
void set_flags(struct register_taint *t, uint64_t flags, uint32_t bits);

/* Any instruction that ran and is no access to memory. */
void compute(struct register_taint *t, const struct insn *i);

#endif
