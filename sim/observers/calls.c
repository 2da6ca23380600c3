/* A shadow of the call stack. It needs no unwind tables, so it sees through assembly too. */
#include "observers.h"

#include <stdlib.h>
#include <string.h>

enum { FRAMES_SEARCHED = 16 }; /* a longjmp, or a BL used as a jump, leaves frames behind */

void enter_call(struct observers *o, uint32_t returns_to) {
    struct call_stack *s = &o->calls;
    if (s->depth == CALL_DEPTH) { /* runaway recursion: keep the inner half */
        s->depth /= 2;
        memcpy(s->calls, s->calls + s->depth, s->depth * sizeof *s->calls);
    }
    s->calls[s->depth++] = (struct call){returns_to, o->profiling ? profile_call(o->profile) : 0};
    if (o->tracker) {
        tracker_call(o, returns_to);
    }
}

void leave_call(struct observers *o, uint32_t target) {
    struct call_stack *s = &o->calls;
    for (unsigned k = s->depth; k > 0 && s->depth - k < FRAMES_SEARCHED; k--) {
        if (s->calls[k - 1].returns_to == target) {
            s->depth = k - 1;
            if (o->profiling) {
                profile_return(o->profile, s->calls[k - 1].node);
            }
            if (o->tracker) {
                tracker_return(o);
            }
            return;
        }
    }
}

void suspend_task(struct observers *o, uint32_t frame) {
    o->tasks.frame = frame;
    o->tasks.depth = o->calls.depth;
}

static struct task *task_at(struct tasks *tasks, uint32_t frame) {
    for (struct task *task = tasks->waiting; task < tasks->waiting + MOST_TASKS; task++) {
        if (task->frame == frame) {
            return task;
        }
    }
    return NULL;
}

static void set_aside(struct tasks *tasks, const struct call_stack *s) {
    struct task *task = task_at(tasks, tasks->frame);
    task = task ? task : task_at(tasks, 0);
    task = task ? task : &tasks->waiting[tasks->next++ % MOST_TASKS];
    task->frame = tasks->frame;
    task->depth = tasks->depth < TASK_DEPTH ? tasks->depth : TASK_DEPTH;
    memcpy(task->calls, s->calls + tasks->depth - task->depth, task->depth * sizeof *s->calls);
}

void resume_task(struct observers *o, uint32_t frame, uint32_t pc) {
    struct call_stack *s = &o->calls;
    if (frame == o->tasks.frame) {
        return;
    }
    set_aside(&o->tasks, s);
    s->depth = 0;
    struct task *task = task_at(&o->tasks, frame);
    /* A new task may have its first frame where an old one was left. */
    if (task && task->depth && task->calls[task->depth - 1].returns_to == pc) {
        s->depth = task->depth;
        memcpy(s->calls, task->calls, task->depth * sizeof *s->calls);
        task->frame = 0;
    }
}

struct sim_backtrace trace_calls(const struct observers *o, uint32_t pc) {
    struct sim_backtrace where = {{pc}};
    for (unsigned k = 1; k < SIM_BACKTRACE && k <= o->calls.depth; k++) {
        where.frames[k] = o->calls.calls[o->calls.depth - k].returns_to;
    }
    return where;
}

void observers_free(struct observers *o) {
    free(o->profile);
    free(o->tracker);
    free(o->check);
}
