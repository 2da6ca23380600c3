/* What watches a run without changing it: the call stack, the profiler, the tracker of secret or
 * uninitialised bits, and the memory check.
 *
 * They know no instruction set. A core calls them as it runs, and supplies addresses.h with
 * `struct memory`, memory_at, CODE_SLOTS and code_slot. */
#ifndef SIM_OBSERVERS_H
#define SIM_OBSERVERS_H

#include "addresses.h"
#include "sim.h"

enum { CALL_DEPTH = 4096, MOST_LEAKS = 4096 };
#define NO_ADDRESS UINT32_MAX

struct call {
    uint32_t returns_to;
    uint32_t node; /* the profiler's, for the caller */
};

struct call_stack {
    unsigned depth;
    struct call calls[CALL_DEPTH];
};

enum { MOST_TASKS = 64, TASK_DEPTH = 32 };

/* The innermost calls of a task that an RTOS has switched away from. */
struct task {
    uint32_t frame; /* where its registers were saved; zero if the slot is free */
    unsigned depth;
    struct call calls[TASK_DEPTH];
};

struct tasks {
    uint32_t frame; /* of the task that was last interrupted */
    unsigned depth, next;
    struct task waiting[MOST_TASKS];
};

enum { IS_DECLARED = 1, STARTS_FUNCTION = 2 };

struct tracker {
    unsigned declared_depth; /* the depth of a call made by declared code, or 0 */
    bool any_declared, paused;
    size_t leak_count;
    struct sim_leak leaks[MOST_LEAKS];
    uint8_t declared[CODE_SLOTS], reported[CODE_SLOTS];
    struct memory shadow; /* a bit is set where that bit of memory is marked */
};

enum { MOST_SITES = 256 };

struct memory_check {
    uint32_t trusted_start, trusted_end, lowest_sp;
    unsigned site_count;
    struct sim_backtrace sites[MOST_SITES]; /* that stored uninitialised bits into an output */
    struct memory rights, site_of;
};

struct observers {
    struct call_stack calls;
    struct tasks tasks;
    struct profile *profile;
    bool profiling;
    uint64_t passages;       /* recorded by every profile so far */
    struct tracker *tracker; /* NULL unless bits are tracked */
    struct memory_check *check;
};

struct observers *observers_of(struct board *b); /* the core supplies it */
void observers_free(struct observers *o);

/* calls.c */

void enter_call(struct observers *o, uint32_t returns_to);
/* Takes any indirect jump, and unwinds if it goes to where a recent call returns to. */
void leave_call(struct observers *o, uint32_t target);
/* An exception leaves thread mode, or returns there. A task is known by its frame's address. */
void suspend_task(struct observers *o, uint32_t frame);
void resume_task(struct observers *o, uint32_t frame, uint32_t pc);
struct sim_backtrace trace_calls(const struct observers *o, uint32_t pc);

/* profile.c */

void profile_instruction(struct observers *o, uint32_t pc, unsigned cycles,
                         const unsigned stalls[STALL_KINDS]);
/* More cycles of the last instruction. */
void profile_stall(struct observers *o, enum sim_stall kind, unsigned cycles);
/* A passage is the next `length` instructions, which lie one after the other. Its number is never
 * zero. profile_repeat charges it once more, or returns false if the instructions must be given. */
uint64_t profile_record(struct observers *o, unsigned length);
bool profile_repeat(struct observers *o, uint64_t passage);
/* Cycles of no instruction's own. With NO_ADDRESS they go to the last one that ran. */
void profile_wait(struct observers *o, uint32_t pc, uint64_t cycles);
uint32_t profile_call(struct profile *p);
void profile_return(struct profile *p, uint32_t node);

/* tracker.c */

bool tracker_start(struct observers *o);
void tracker_call(struct observers *o, uint32_t returns_to);
void tracker_return(struct observers *o);
void tracker_jump(struct observers *o, uint32_t from, uint32_t to);
void report_leak(struct observers *o, uint32_t pc, enum sim_leak_kind kind);
/* Each kind is reported once for each instruction. */
void report_finding(struct observers *o, struct sim_leak finding);

/* Whether that instruction is declared to take variable time, or was called from one that is. */
static inline bool is_declared(const struct tracker *t, uint32_t pc) {
    return t->any_declared && (t->declared_depth || t->declared[code_slot(pc)] & IS_DECLARED);
}

/* memory.c */

struct data_access {
    uint32_t pc, address, size;
    uint32_t sp; /* the lowest address of the live stack */
    bool write;
    bool by_sp;   /* its address is computed from SP */
    bool by_null; /* it reaches memory only through a mirror at address zero */
};

/* Takes an access after the tracker has followed it. */
void check_access(struct observers *o, struct data_access access);
/* What the stack gives up is uninitialised when it is next used. */
void release_stack(struct observers *o, uint32_t from, uint32_t to);

#endif
