/* A shadow of the call stack. It needs no unwind tables, so it sees through assembly too. */
#include "../board.h"

enum { FRAMES_SEARCHED = 16 }; /* a longjmp, or a BL used as a jump, leaves frames behind */

void enter_call(struct board *b, uint32_t returns_to) {
    struct call_stack *s = &b->calls;
    if (s->depth == CALL_DEPTH) { /* runaway recursion: keep the inner half */
        s->depth /= 2;
        memcpy(s->calls, s->calls + s->depth, s->depth * sizeof *s->calls);
    }
    s->calls[s->depth++] = (struct call){returns_to, b->profiling ? profile_call(b) : 0};
    if (b->taint) {
        taint_call(b, returns_to);
    }
}

void leave_call(struct board *b, uint32_t target) {
    struct call_stack *s = &b->calls;
    for (unsigned k = s->depth; k > 0 && s->depth - k < FRAMES_SEARCHED; k--) {
        if (s->calls[k - 1].returns_to == target) {
            s->depth = k - 1;
            if (b->profiling) {
                profile_return(b, s->calls[k - 1].node);
            }
            if (b->taint) {
                taint_return(b);
            }
            return;
        }
    }
}

struct sim_backtrace trace_calls(const struct board *b, uint32_t pc) {
    struct sim_backtrace where = {{pc}};
    for (unsigned k = 1; k < SIM_BACKTRACE && k <= b->calls.depth; k++) {
        where.frames[k] = b->calls.calls[b->calls.depth - k].returns_to;
    }
    return where;
}
