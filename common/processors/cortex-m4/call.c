/* Calls through trampoline.S, and checks that the callee kept the AAPCS. */
#include "../../crypto_declassify.h"
#include "../../harness/harness.h"
#include "processor.h"

#include <string.h>

enum { CORE_SAVED = 8, FPU_SAVED = 16, OWN_FRAMES = 256 };

/* The layout is trampoline.S's too. */
struct trampoline {
    uint32_t arguments[5]; /* the first comes back as the return value */
    api_function *function;
    char *stack; /* the callee's SP; it comes back as the callee left it */
    uint32_t started, ended, harness_sp;
    uint32_t saved[CORE_SAVED + FPU_SAVED]; /* r4-r11 and s16-s31, likewise */
};

__attribute__((used)) struct trampoline harness_trampoline;
void harness_jump(void);

static uint32_t sentinel(unsigned k) {
    return 0x9E3779B9 * (k + 1) | 0xF0000000; /* no valid address */
}

static void check_registers(const struct operation *operation, const char *stack) {
    const struct trampoline *t = &harness_trampoline;
    bool kept = t->stack == stack;
    if (!kept) {
        report_error(operation->name, " did not preserve sp");
    }
    for (unsigned k = 0; k < CORE_SAVED + FPU_SAVED; k++) {
        if (t->saved[k] != sentinel(k)) {
            kept ? report_error(operation->name, " did not preserve ") : report_text(", ");
            report_text(k < CORE_SAVED ? "r" : "s");
            report_decimal(k < CORE_SAVED ? 4 + k : 16 + k - CORE_SAVED);
            kept = false;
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
    /* The callee's stack starts below all that the harness uses until the paint is read. */
    char *stack = (char *)(((uintptr_t)&outcome - OWN_FRAMES) & ~7u);
    memcpy(t->arguments, operation->arguments, sizeof t->arguments);
    t->function = operation->function;
    t->stack = stack;
    for (unsigned k = 0; k < CORE_SAVED + FPU_SAVED; k++) {
        t->saved[k] = sentinel(k);
    }
    if (harness_refreshes) {
        memory_refresh();
    }
    if (harness_measures_stack) {
        interrupts_off(); /* an interrupt's frame would spoil the paint */
        hal_spraystack();
    }
    generator_use = (struct generator_use){0};
    bool is_timed = harness_counts_cycles && cycles_are_counted();
    cycles_postpone_interrupt();
    uint64_t start = hal_get_time();
    harness_jump();
    uint64_t around = hal_get_time() - start;
    bool is_credible = !is_timed || cycles_agree_with_systick(around);
    if (harness_measures_stack) {
        outcome.stack = memory_used_below(stack);
        outcome.wiped = stack_is_wiped(stack, outcome.stack);
    }
    crypto_declassify(t, sizeof *t);
    /* The trampoline's two readings are exact; the wider ones say how often the counter wrapped. */
    outcome.cycles = around - (uint32_t)(around - (t->ended - t->started));
    outcome.cycles -= generator_use.cycles;
    outcome.drawn = generator_use.bytes;
    outcome.returned = (int)t->arguments[0];
    require(memory_is_intact(), "stack overflow: the stack has run into the data");
    check_registers(operation, stack);
    require(is_credible, "the cycle counter (DWT_CYCCNT) disagrees with SysTick: a folder must not "
                         "stop, set or reprogram either");
    return outcome;
}
