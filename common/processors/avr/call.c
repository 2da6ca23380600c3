/* Calls through trampoline.S, and checks that the callee kept avr-gcc's convention. */
#include "../../crypto_declassify.h"
#include "../../harness/harness.h"
#include "processor.h"

#include <avr/io.h>
#include <string.h>

enum { SAVED = 18, FIFTH_ARGUMENT = 14, OWN_FRAMES = 96 };

/* The layout is trampoline.S's too. */
struct trampoline {
    void *arguments[4]; /* the first comes back as the return value */
    api_function *function;
    char *stack; /* the callee's SP; it comes back as the callee left it */
    char *harness_sp;
    uint16_t ended;
    uint8_t saved[SAVED]; /* r2-r17, r28 and r29, likewise */
    uint8_t zero;         /* r1, as the callee left it */
};

__attribute__((used)) struct trampoline harness_trampoline;
void harness_jump(void);
int __real_PQCLEAN_randombytes(uint8_t *out, size_t size);

static uint32_t drawn;

/* For trampoline.S, which stands before randombytes. */
__attribute__((used)) int harness_draw(uint8_t *out, size_t size, uint16_t reading) {
    bool was_running = cycles_pause(reading);
    int status = __real_PQCLEAN_randombytes(out, size);
    drawn += size;
    if (was_running) {
        cycles_resume();
    }
    return status;
}

static void fill_saved(uint8_t saved[SAVED], const struct operation *operation) {
    for (unsigned k = 0; k < SAVED; k++) {
        saved[k] = (uint8_t)(0x9D * (k + 1));
    }
    memcpy(saved + FIFTH_ARGUMENT, &operation->arguments[4], sizeof(void *));
}

static void complain(const struct operation *operation, bool *kept, const char *name) {
    *kept ? report_error(operation->name, " did not preserve ") : report_text(", ");
    report_text(name);
    *kept = false;
}

static __attribute__((noinline)) void check_registers(const struct operation *operation,
                                                      const char *stack) {
    const struct trampoline *t = &harness_trampoline;
    uint8_t due[SAVED];
    bool kept = true;
    fill_saved(due, operation);
    if (t->stack != stack) {
        complain(operation, &kept, "sp");
    }
    if (t->zero) {
        complain(operation, &kept, "r1");
    }
    for (unsigned k = 0; k < SAVED; k++) {
        if (t->saved[k] != due[k]) {
            complain(operation, &kept, "r");
            report_decimal(k < 16 ? 2 + k : 12 + k);
        }
    }
    if (!kept) {
        report_text("\n");
        report_end();
    }
}

struct outcome platform_call(const struct operation *operation) {
    struct trampoline *t = &harness_trampoline;
    struct outcome outcome = {0};
    /* The callee's stack starts below harness_jump's frame, and if it is measured, below all that
     * the harness uses until the paint is read. */
    char *stack = (char *)SP - (harness_measures_stack ? OWN_FRAMES : SAVED + 3);
    memcpy(t->arguments, operation->arguments, sizeof t->arguments);
    fill_saved(t->saved, operation);
    t->function = operation->function;
    t->stack = stack;
    if (harness_refreshes) {
        memory_refresh();
    }
    cycles_pause(TCNT1);
    uint64_t start = hal_get_time();
    if (harness_measures_stack) {
        hal_spraystack();
    }
    drawn = 0;
    cycles_resume();
    harness_jump();
    crypto_declassify(t, sizeof *t);
    crypto_declassify(&drawn, sizeof drawn);
    cycles_pause(t->ended);
    if (harness_measures_stack) {
        outcome.stack = memory_used_below(stack + 1);
        outcome.wiped = stack_is_wiped(stack + 1, outcome.stack);
    }
    outcome.cycles = hal_get_time() - start;
    outcome.drawn = drawn;
    outcome.returned = (int)t->arguments[0];
    require(memory_is_intact(), "stack overflow: the stack has run into the data");
    check_registers(operation, stack);
    require(cycles_are_sound(), "a folder must leave Timers 0 to 3 alone");
    return outcome;
}
