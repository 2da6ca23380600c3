/* Which bits of memory are marked, which code may leak them, and where they did leak. The core
 * follows them through its registers. */
#include "observers.h"

#include <stdlib.h>
#include <string.h>

bool tracker_start(struct observers *o) {
    free(o->tracker);
    free(o->check);
    o->check = NULL;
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
        t->declared[code_slot(pc)] |= IS_DECLARED;
        t->any_declared = true;
    }
}

void sim_declare_function(struct board *b, uint32_t start) {
    struct tracker *t = observers_of(b)->tracker;
    if (t) {
        t->declared[code_slot(start)] |= STARTS_FUNCTION;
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
    if (!t->declared_depth && t->declared[code_slot(returns_to - 1)] & IS_DECLARED) {
        t->declared_depth = o->calls.depth;
    }
}

void tracker_return(struct observers *o) {
    if (o->calls.depth < o->tracker->declared_depth) {
        o->tracker->declared_depth = 0;
    }
}

void tracker_jump(struct observers *o, uint32_t from, uint32_t to) {
    struct tracker *t = o->tracker;
    uint32_t own = code_slot(from), target = code_slot(to);
    if (t->declared_depth || !(t->declared[own] & IS_DECLARED) ||
        !(t->declared[target] & STARTS_FUNCTION)) {
        return;
    }
    while (own && !(t->declared[own] & STARTS_FUNCTION)) {
        own--;
    }
    if (own != target) { /* else it is a loop in the function that holds inlined declared code */
        t->declared_depth = o->calls.depth;
    }
}

void report_finding(struct observers *o, struct sim_leak finding) {
    struct tracker *t = o->tracker;
    uint8_t *reported = &t->reported[code_slot(finding.where.frames[0])];
    if (!(*reported >> finding.kind & 1) && t->leak_count < MOST_LEAKS) {
        *reported |= 1 << finding.kind;
        t->leaks[t->leak_count++] = finding;
    }
}

void report_leak(struct observers *o, uint32_t pc, enum sim_leak_kind kind) {
    const struct tracker *t = o->tracker;
    if (!t->paused && !(t->reported[code_slot(pc)] >> kind & 1)) {
        report_finding(o, (struct sim_leak){kind, 0, trace_calls(o, pc)});
    }
}
