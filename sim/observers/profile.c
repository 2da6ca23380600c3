/* Charges every cycle to one instruction, and to one node of the call tree. */
#include "../board.h"

#include <stdlib.h>

enum { MOST_NODES = 1 << 18, SLOTS = (FLASH_SIZE + SRAM_SIZE) / 2 + 1 };

struct profile {
    const uint32_t *functions;
    size_t function_count;
    uint32_t low, high; /* the addresses of the current node's function */
    uint32_t node, last_pc;
    bool calling; /* the next instruction is the first of a call */
    size_t node_count, line_count;
    struct sim_node nodes[MOST_NODES];
    bool tail_called[MOST_NODES];
    uint32_t line_of[SLOTS]; /* by halfword: an index into lines, plus one */
    struct sim_line lines[SLOTS];
};

bool sim_profile_start(struct board *b, const uint32_t *functions, size_t count) {
    profile_free(b->profile);
    struct profile *p = b->profile = count ? calloc(1, sizeof *p) : NULL;
    if (p) {
        p->functions = functions;
        p->function_count = count;
        p->node_count = 1;
        p->calling = true;
        for (unsigned k = 0; k < b->calls.depth; k++) {
            b->calls.calls[k].node = 0;
        }
    }
    return b->profiling = p;
}

void sim_profile_stop(struct board *b) {
    b->profiling = false;
}

void profile_free(struct profile *profile) {
    free(profile);
}

size_t sim_profile_nodes(const struct board *b, const struct sim_node **nodes) {
    *nodes = b->profile ? b->profile->nodes : NULL;
    return b->profile ? b->profile->node_count : 0;
}

size_t sim_profile_lines(const struct board *b, const struct sim_line **lines) {
    *lines = b->profile ? b->profile->lines : NULL;
    return b->profile ? b->profile->line_count : 0;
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

static struct sim_line *charge(struct profile *p, uint32_t pc, uint64_t cycles) {
    uint32_t slot = bank_of(pc) == BANK_FLASH    ? pc % FLASH_SIZE / 2
                    : pc - SRAM_BASE < SRAM_SIZE ? (FLASH_SIZE + pc - SRAM_BASE) / 2
                                                 : SLOTS - 1;
    if (!p->line_of[slot]) {
        p->lines[p->line_count].address = pc;
        p->line_of[slot] = (uint32_t)++p->line_count;
    }
    move_to(p, pc);
    p->nodes[p->node].cycles += cycles;
    struct sim_line *line = &p->lines[p->line_of[slot] - 1];
    line->cycles += cycles;
    return line;
}

void profile_instruction(struct board *b, const struct insn *i, const struct cost *cost) {
    struct sim_line *line = charge(b->profile, i->pc, cost->cycles);
    line->count++;
    for (unsigned kind = 0; kind < STALL_KINDS; kind++) {
        line->stalls[kind] += cost->stalls[kind];
    }
    b->profile->last_pc = i->pc;
}

void profile_wait(struct board *b, uint64_t cycles) {
    uint32_t pc = b->core.r[PC];
    charge(b->profile, pc >= 0xF0000000 ? b->profile->last_pc : pc, cycles); /* an EXC_RETURN */
}

uint32_t profile_call(struct board *b) {
    b->profile->calling = true;
    return b->profile->node;
}

void profile_return(struct board *b, uint32_t node) {
    struct profile *p = b->profile;
    p->node = node;
    p->calling = node == 0;
    p->low = p->high = 0;
}
