/* Plays a run to the observers: main at 0 calls a function at 100, which branches on a secret. */
#include "observers/observers.h"

#include <stdio.h>

struct board {
    struct observers observers;
};

struct observers *observers_of(struct board *b) {
    return &b->observers;
}

bool sim_track_secrets(struct board *b) {
    return tracker_start(&b->observers);
}

int main(void) {
    static struct board board;
    static const uint32_t functions[] = {0, 100};
    static const unsigned no_stalls[STALL_KINDS];
    struct observers *o = &board.observers;
    sim_profile_start(&board, functions, 2);
    sim_track_secrets(&board);
    sim_mark(&board, 200, 1, true);

    profile_instruction(o, 0, 3, no_stalls);
    enter_call(o, 1);
    profile_instruction(o, 100, 5, no_stalls);
    if (o->tracker->shadow.bytes[200]) {
        report_leak(o, 100, LEAK_BRANCH);
    }
    leave_call(o, 1);
    profile_instruction(o, 1, 1, no_stalls);

    const struct sim_node *nodes;
    const struct sim_leak *leaks;
    for (size_t count = sim_profile_nodes(&board, &nodes), k = 1; k < count; k++) {
        printf("function %u took %u\n", nodes[k].function, (unsigned)nodes[k].cycles);
    }
    for (size_t k = sim_leaks(&board, &leaks); k--;) {
        printf("leak at %u from %u\n", leaks[k].where.frames[0], leaks[k].where.frames[1]);
    }
    observers_free(o);
}
