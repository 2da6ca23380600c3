/* The memory check: which bytes the code may touch. The tracker knows which are initialised. */
#include "observers.h"

#include <stdlib.h>
#include <string.h>

/* A stray access this close to where the stack has been is taken to be meant for the stack. */
enum { NEAR_THE_STACK = 256 };

bool sim_check_memory(struct board *b, uint32_t trusted_start, uint32_t trusted_end) {
    struct observers *o = observers_of(b);
    if (!sim_track_secrets(b) || !(o->check = calloc(1, sizeof *o->check))) {
        return false;
    }
    o->check->trusted_start = trusted_start;
    o->check->trusted_end = trusted_end;
    o->check->lowest_sp = UINT32_MAX;
    o->check->site_count = 1; /* zero stands for none */
    return o->tracker->paused = true;
}

bool sim_grant(struct board *b, uint32_t address, uint32_t size, unsigned rights) {
    struct memory_check *c = observers_of(b)->check;
    uint8_t *bytes = c ? memory_at(&c->rights, address, size) : NULL;
    return bytes && memset(bytes, (int)rights, size) &&
           memset(memory_at(&c->site_of, address, size), 0, size);
}

void sim_pause_check(struct board *b, bool paused) {
    struct observers *o = observers_of(b);
    if (o->check) {
        o->tracker->paused = paused;
    }
}

static uint8_t site_at(struct observers *o, uint32_t pc) {
    struct memory_check *c = o->check;
    struct sim_backtrace where = trace_calls(o, pc);
    unsigned k = 1;
    while (k < c->site_count && memcmp(&c->sites[k], &where, sizeof where) != 0) {
        k++;
    }
    if (k == c->site_count && k < MOST_SITES) {
        c->sites[c->site_count++] = where;
    }
    return (uint8_t)(k < MOST_SITES ? k : MOST_SITES - 1);
}

static void report_access(struct observers *o, struct data_access a, uint32_t address,
                          uint8_t rights) {
    bool is_near = address + NEAR_THE_STACK >= o->check->lowest_sp;
    enum sim_leak_kind kind = a.write ? WRITE_OUTSIDE : READ_OUTSIDE;
    if (rights & RIGHT_STACK && (a.by_sp || is_near)) {
        kind = BELOW_STACK_POINTER;
    }
    report_finding(o, (struct sim_leak){kind, address, trace_calls(o, a.pc)});
}

void check_access(struct observers *o, struct data_access a) {
    struct memory_check *c = o->check;
    const uint8_t *rights = memory_at(&c->rights, a.address, a.size);
    if (!rights || o->tracker->paused) {
        return; /* a peripheral; where there is nothing at all, the core faults */
    }
    c->lowest_sp = a.sp < c->lowest_sp ? a.sp : c->lowest_sp;
    unsigned enough = a.write ? RIGHT_WRITE : RIGHT_READ;
    enough |= a.pc >= c->trusted_start && a.pc < c->trusted_end ? RIGHT_TRUSTED : 0;
    enough |= a.address >= a.sp ? RIGHT_STACK : 0;
    for (uint32_t k = 0; k < a.size; k++) {
        if (!(rights[k] & enough) || a.by_null) {
            report_access(o, a, a.address + k, rights[k]);
            return;
        }
        if (a.write && rights[k] & RIGHT_OUTPUT &&
            *memory_at(&o->tracker->shadow, a.address + k, 1)) {
            *memory_at(&c->site_of, a.address + k, 1) = site_at(o, a.pc);
        }
    }
}

void release_stack(struct observers *o, uint32_t from, uint32_t to) {
    const uint8_t *rights = memory_at(&o->check->rights, from, to - from);
    if (from < to && rights && rights[0] & rights[to - from - 1] & RIGHT_STACK) {
        memset(memory_at(&o->tracker->shadow, from, to - from), 0xFF, to - from);
    }
}

uint32_t sim_check_output(struct board *b, uint32_t address, uint32_t size) {
    struct observers *o = observers_of(b);
    const uint8_t *sites = o->check ? memory_at(&o->check->site_of, address, size) : NULL;
    uint32_t unwritten = size;
    for (uint32_t k = 0; sites && k < size; k++) {
        if (!*memory_at(&o->tracker->shadow, address + k, 1)) {
            continue;
        }
        if (sites[k]) {
            report_finding(o,
                           (struct sim_leak){LEAK_OUTPUT, address + k, o->check->sites[sites[k]]});
        } else if (unwritten == size) {
            unwritten = k;
        }
    }
    return unwritten;
}
