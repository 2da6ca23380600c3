/* Which bits of memory are secret, which code may leak them, and where they did leak. The core
 * follows them through its registers. */
#include "observers.h"

#include <stdlib.h>
#include <string.h>

bool tracker_start(struct observers *o) {
    free(o->tracker);
    return (o->tracker = calloc(1, sizeof *o->tracker));
}

bool sim_mark(struct board *b, uint32_t address, uint32_t size, bool secret) {
    struct tracker *t = observers_of(b)->tracker;
    uint8_t *shadow = t ? memory_at(&t->shadow, address, size) : NULL;
    return shadow && memset(shadow, secret ? 0xFF : 0, size);
}

void sim_declare_variable_time(struct board *b, uint32_t start, uint32_t end) {
    struct tracker *t = observers_of(b)->tracker;
    for (uint32_t pc = start; t && pc < end && code_slot(pc) < CODE_SLOTS - 1; pc++) {
        t->declared[code_slot(pc)] = t->any_declared = true;
    }
}

size_t sim_leaks(struct board *b, const struct sim_leak **leaks) {
    const struct tracker *t = observers_of(b)->tracker;
    *leaks = t ? t->leaks : NULL;
    return t ? t->leak_count : 0;
}

/* A declaration covers what the function calls. */
void tracker_call(struct observers *o, uint32_t returns_to) {
    struct tracker *t = o->tracker;
    if (!t->declared_depth && t->declared[code_slot(returns_to - 1)]) {
        t->declared_depth = o->calls.depth;
    }
}

void tracker_return(struct observers *o) {
    if (o->calls.depth < o->tracker->declared_depth) {
        o->tracker->declared_depth = 0;
    }
}

void report_leak(struct observers *o, uint32_t pc, enum sim_leak_kind kind) {
    struct tracker *t = o->tracker;
    uint8_t *reported = &t->reported[code_slot(pc)];
    if (!(*reported >> kind & 1) && t->leak_count < MOST_LEAKS) {
        *reported |= 1 << kind;
        t->leaks[t->leak_count++] = (struct sim_leak){kind, trace_calls(o, pc)};
    }
}
