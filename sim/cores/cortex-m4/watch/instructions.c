/* The observers that see each instruction by itself, before the next one overwrites its result. */
#include "../board.h"

static void check_watchpoints(struct board *b, const struct insn *i) {
    bool loads = i->unit == UNIT_LOAD || i->unit == UNIT_LOAD_MULTIPLE;
    for (size_t k = 0; k < b->watch.count && accesses_memory(i) && !i->skipped; k++) {
        const struct sim_watchpoint *w = &b->watch.points[k];
        bool starts_inside = i->address - w->address < w->size;
        if ((loads ? w->reads : w->writes) &&
            (starts_inside || w->address - i->address < i->bytes)) {
            stop_at(b, SIM_WATCHPOINT, "watchpoint", starts_inside ? i->address : w->address);
        }
    }
}

void after_instruction(struct board *b, const struct insn *i) {
    check_watchpoints(b, i);
    if (b->watch.hook) {
        b->watch.hook(i->pc);
    }
}

void sim_set_watchpoints(struct board *b, const struct sim_watchpoint *all, size_t count) {
    b->watch.points = all;
    b->watch.count = count;
    b->watch.each_instruction = count || b->watch.hook;
}

void sim_set_hook(struct board *b, void (*hook)(uint32_t address)) {
    b->watch.hook = hook;
    b->watch.each_instruction = hook || b->watch.count;
}
