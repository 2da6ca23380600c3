/* Charges every cycle to one instruction, and to one node of the call tree. */
#include "observers.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NODES = 1 << 18, MOST_PASSAGES = 1 << 16, MOST_STEPS = 1 << 20 };

/* What one instruction of a passage costs. */
struct passage_step {
    uint32_t line, cycles, stalls[STALL_KINDS];
};

/* Its repeats go to the call tree at once, and to the lines only when those are asked for. */
struct passage {
    uint64_t repeats;
    uint32_t first_pc, last_pc, cycles, length;
    struct passage_step *steps;
};

struct profile {
    const uint32_t *functions;
    size_t function_count;
    uint32_t low, high; /* the addresses of the current node's function */
    uint32_t node, last_pc;
    bool calling; /* the next instruction is the first of a call */
    size_t node_count, line_count;
    struct sim_node nodes[MOST_NODES];
    bool tail_called[MOST_NODES];
    uint32_t line_of[CODE_SLOTS]; /* an index into lines, plus one */
    struct sim_line lines[CODE_SLOTS];

    size_t passage_count, step_count;
    unsigned steps_due; /* of the last passage */
    struct passage passages[MOST_PASSAGES];
    struct passage_step steps[MOST_STEPS];
};

bool sim_profile_start(struct board *b, const uint32_t *functions, size_t count) {
    struct observers *o = observers_of(b);
    free(o->profile);
    struct profile *p = o->profile = count ? calloc(1, sizeof *p) : NULL;
    if (p) {
        p->functions = functions;
        p->function_count = count;
        p->node_count = 1;
        p->calling = true;
        for (unsigned k = 0; k < o->calls.depth; k++) {
            o->calls.calls[k].node = 0;
        }
    }
    return o->profiling = p;
}

void sim_profile_stop(struct board *b) {
    observers_of(b)->profiling = false;
}

void sim_profile_resume(struct board *b) {
    observers_of(b)->profiling = observers_of(b)->profile;
}

size_t sim_profile_nodes(struct board *b, const struct sim_node **nodes) {
    const struct profile *p = observers_of(b)->profile;
    *nodes = p ? p->nodes : NULL;
    return p ? p->node_count : 0;
}

static void add_to_line(struct profile *p, const struct passage_step *step, uint64_t times) {
    struct sim_line *line = &p->lines[step->line];
    line->count += times;
    line->cycles += times * step->cycles;
    for (unsigned kind = 0; kind < STALL_KINDS; kind++) {
        line->stalls[kind] += times * step->stalls[kind];
    }
}

/* Charges the passages' repeats to their lines, and forgets the passages. */
static void settle(struct profile *p) {
    for (const struct passage *one = p->passages; one < p->passages + p->passage_count; one++) {
        for (unsigned k = 0; k < one->length; k++) {
            add_to_line(p, &one->steps[k], one->repeats);
        }
    }
    p->passage_count = p->step_count = 0;
}

size_t sim_profile_lines(struct board *b, const struct sim_line **lines) {
    struct profile *p = observers_of(b)->profile;
    if (p) {
        settle(p);
    }
    *lines = p ? p->lines : NULL;
    return p ? p->line_count : 0;
}

static uint32_t find_function(struct profile *p, uint32_t pc) {
    size_t low = 0, high = p->function_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(p->functions[middle] <= pc ? &low : &high) = middle;
    }
    p->low = p->functions[low];
    p->high = high < p->function_count ? p->functions[high] : UINT32_MAX;
    return (uint32_t)low;
}

static void descend(struct profile *p, uint32_t function) {
    uint32_t child = p->nodes[p->node].first_child;
    while (child && p->nodes[child].function != function) {
        child = p->nodes[child].next_sibling;
    }
    if (!child && p->node_count == MOST_NODES) {
        return; /* the caller takes the cycles */
    }
    if (!child) {
        child = (uint32_t)p->node_count++;
        p->nodes[child] = (struct sim_node){
            .function = function, .parent = p->node, .next_sibling = p->nodes[p->node].first_child};
        p->nodes[p->node].first_child = child;
    }
    p->tail_called[child] = !p->calling;
    p->nodes[child].calls++;
    p->node = child;
}

/* A jump into another function counts as a call, unless it goes back to one that jumped here. */
static void move_to(struct profile *p, uint32_t pc) {
    if (!p->calling && pc >= p->low && pc < p->high) {
        return;
    }
    uint32_t function = find_function(p, pc);
    for (uint32_t node = p->node; node && !p->calling; node = p->nodes[node].parent) {
        if (p->nodes[node].function == function) {
            p->node = node;
            return;
        }
        if (!p->tail_called[node]) {
            break;
        }
    }
    descend(p, function);
    p->calling = false;
}

/* Charges the node, and gives the number of the instruction's line. */
static uint32_t charge(struct profile *p, uint32_t pc, uint64_t cycles) {
    uint32_t slot = code_slot(pc);
    if (!p->line_of[slot]) {
        p->lines[p->line_count].address = pc;
        p->line_of[slot] = (uint32_t)++p->line_count;
    }
    move_to(p, pc);
    p->nodes[p->node].cycles += cycles;
    return p->line_of[slot] - 1;
}

void profile_instruction(struct observers *o, uint32_t pc, unsigned cycles,
                         const unsigned stalls[STALL_KINDS]) {
    struct profile *p = o->profile;
    struct passage_step step = {.line = charge(p, pc, cycles), .cycles = cycles};
    memcpy(step.stalls, stalls, sizeof step.stalls);
    add_to_line(p, &step, 1);
    p->last_pc = pc;
    if (p->steps_due) {
        struct passage *passage = &p->passages[p->passage_count - 1];
        passage->first_pc = passage->length ? passage->first_pc : pc;
        passage->last_pc = pc;
        passage->cycles += cycles;
        passage->steps[passage->length++] = step;
        p->steps_due--;
    }
}

void profile_stall(struct observers *o, enum sim_stall kind, unsigned cycles) {
    struct profile *p = o->profile;
    struct sim_line *line = &p->lines[charge(p, p->last_pc, cycles)];
    line->cycles += cycles;
    line->stalls[kind] += cycles;
}

uint64_t profile_record(struct observers *o, unsigned length) {
    struct profile *p = o->profile;
    if (p->passage_count == MOST_PASSAGES || p->step_count + length > MOST_STEPS) {
        settle(p);
    }
    p->passages[p->passage_count++] = (struct passage){.steps = p->steps + p->step_count};
    p->step_count += p->steps_due = length;
    return ++o->passages;
}

bool profile_repeat(struct observers *o, uint64_t number) {
    struct profile *p = o->profile;
    uint64_t later = o->passages - number;
    if (later >= p->passage_count) {
        return false;
    }
    struct passage *passage = &p->passages[p->passage_count - 1 - later];
    move_to(p, passage->first_pc);
    if (passage->last_pc >= p->high) {
        return false; /* it runs on into another function */
    }
    passage->repeats++;
    p->nodes[p->node].cycles += passage->cycles;
    p->last_pc = passage->last_pc;
    return true;
}

void profile_wait(struct observers *o, uint32_t pc, uint64_t cycles) {
    struct profile *p = o->profile;
    p->lines[charge(p, pc == NO_ADDRESS ? p->last_pc : pc, cycles)].cycles += cycles;
}

uint32_t profile_call(struct profile *p) {
    p->calling = true;
    return p->node;
}

void profile_return(struct profile *p, uint32_t node) {
    p->node = node;
    p->calling = node == 0;
    p->low = p->high = 0;
}
