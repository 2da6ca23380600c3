/* One call through trampoline.S, with a check that the callee kept the AAPCS. */
#include "processor.h"

#ifdef __aarch64__
#define GENERAL "x"
enum { FIRST_SAVED = 19, SAVED = 11 };
#else
#define GENERAL "r"
enum { FIRST_SAVED = 4, SAVED = 8 };
#endif
enum { FIRST_VECTOR = 8, VECTORS = 8 };

/* The layout is trampoline.S's too, and so is the start of an operation. */
struct trampoline {
    uintptr_t harness_sp, sp_after, general[SAVED];
    uint64_t vectors[VECTORS];
};
_Static_assert(offsetof(struct operation, arguments) == 2 * sizeof(void *), "see trampoline.S");

__attribute__((used)) struct trampoline harness_trampoline;
int harness_jump(const struct operation *operation);

static uint64_t sentinel(unsigned k) {
    return UINT64_C(0x9E3779B97F4A7C15) * (k + 1);
}

static void complain(const struct operation *operation, bool *kept, const char *name) {
    *kept ? report_error(operation->name, " did not preserve ") : report_text(", ");
    report_text(name);
    *kept = false;
}

int checked_call(const struct operation *operation) {
    struct trampoline *t = &harness_trampoline;
    for (unsigned k = 0; k < SAVED; k++) {
        t->general[k] = (uintptr_t)sentinel(k);
    }
    for (unsigned k = 0; k < VECTORS; k++) {
        t->vectors[k] = sentinel(SAVED + k);
    }
    int returned = harness_jump(operation);
    bool kept = true;
    if (t->sp_after != (t->harness_sp - 256) / 256 * 256) {
        complain(operation, &kept, "sp");
    }
    for (unsigned k = 0; k < SAVED; k++) {
        if (t->general[k] != (uintptr_t)sentinel(k)) {
            complain(operation, &kept, GENERAL);
            report_decimal(FIRST_SAVED + k);
        }
    }
    for (unsigned k = 0; k < VECTORS; k++) {
        if (t->vectors[k] != sentinel(SAVED + k)) {
            complain(operation, &kept, "d");
            report_decimal(FIRST_VECTOR + k);
        }
    }
    if (!kept) {
        report_text("\n");
        report_end();
    }
    return returned;
}
