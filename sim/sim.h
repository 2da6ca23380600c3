/* A virtual board. This is the whole interface of each chip's library. mupq/board gives this file
 * to cffi without its lines that begin with #, so the declarations must not need the preprocessor.
 */
#ifndef SIM_H
#define SIM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(default) /* all else is hidden, and so cannot meet a name in libc */

struct board;

enum sim_stop {
    SIM_RUNNING,        /* the cycles asked for have passed, or the serial buffer is full */
    SIM_BREAKPOINT,     /* before the instruction at a breakpoint */
    SIM_IDLE,           /* in an empty loop, or asleep for good; running on skips to an interrupt */
    SIM_FAULT,          /* running on enters the firmware's fault handler */
    SIM_LOCKUP,         /* a fault that no handler can take */
    SIM_STACK_OVERFLOW, /* SP went below the limit */
    SIM_UNMODELLED,     /* a register that is not modelled; running on reads it as zero */
    SIM_REFUSED,        /* a use that the chip ignores or does not specify */
    SIM_RESET,          /* the firmware asked for a reset */
    SIM_WATCHPOINT,     /* after an instruction that touched watched memory */
};

enum { SIM_BACKTRACE = 12 };

/* The instruction's address, then return addresses, innermost first; zero after the last. */
struct sim_backtrace {
    uint32_t frames[SIM_BACKTRACE];
};

/* Why and where sim_run stopped. */
struct sim_event {
    const char *cause;
    uint32_t address; /* the data address concerned, if has_address */
    uint32_t has_address;
    struct sim_backtrace where;
};

/* Register numbers. On the Cortex-M4, r0-r15 are 0-15 and s0-s31 are 32-63. */
enum { SIM_XPSR = 64, SIM_FPSCR };
/* On the AVR, r0-r31 are 0-31. SP and PC are addresses of bytes, as in its ELF files. */
enum { SIM_AVR_SREG = 32, SIM_AVR_SP, SIM_AVR_PC };

struct board *sim_new(uint64_t rng_seed);
void sim_free(struct board *board);

/* Flashes an ELF file or a raw binary and resets the core. Returns NULL, or why it cannot. */
const char *sim_load(struct board *board, const uint8_t *file, size_t size);

enum sim_stop sim_run(struct board *board, uint64_t cycles);
/* Runs one instruction, or enters an exception. A breakpoint there does not stop it. */
enum sim_stop sim_step(struct board *board);
const struct sim_event *sim_event(struct board *board);
uint64_t sim_cycles(const struct board *board);

/* What a count of cycles depends on. */
struct sim_conditions {
    uint32_t hz; /* zero if the firmware cannot choose it */
    uint32_t wait_states;
    bool ran_from_ram; /* since reset; such code is timed as if it were in flash */
};

struct sim_conditions sim_conditions(const struct board *board);
size_t sim_take_serial(struct board *board, uint8_t *out, size_t room);

/* A debugger's view: none of these takes a cycle. */
bool sim_read(struct board *board, uint32_t address, uint8_t *out, uint32_t size);
bool sim_write(struct board *board, uint32_t address, const uint8_t *in, uint32_t size);
uint32_t sim_register(const struct board *board, unsigned number);
void sim_set_register(struct board *board, unsigned number, uint32_t value);
bool sim_add_breakpoint(struct board *board, uint32_t address);
void sim_remove_breakpoint(struct board *board, uint32_t address); /* once for each addition */

struct sim_watchpoint {
    uint32_t address, size;
    bool reads, writes;
};

/* Replaces them all. They must stay valid, and make the run several times as slow. */
void sim_set_watchpoints(struct board *board, const struct sim_watchpoint *all, size_t count);

/* Cortex-M4 only: calls the hook after each instruction, with its address. NULL ends that. */
void sim_set_hook(struct board *board, void (*hook)(uint32_t address));

/* Stops the run when SP in thread mode goes below the value of the word at limit_address. */
bool sim_guard_stack(struct board *board, uint32_t limit_address);

/* The lowest SP since the last call. */
uint32_t sim_take_lowest_sp(struct board *board);

/* Profiler */

enum sim_stall {
    STALL_FETCH,
    STALL_LOAD_AFTER_STORE,
    STALL_ADDRESS,
    STALL_BRANCH,
    STALL_BANK,
    STALL_UNALIGNED,
    STALL_FLASH,
    STALL_KINDS
};

struct sim_line {
    uint64_t address, count, cycles, stalls[STALL_KINDS];
};

/* One function under one chain of callers. Node 0 is the root, and no function. */
struct sim_node {
    uint64_t calls, cycles;
    uint32_t function, parent, first_child, next_sibling;
};

/* Starts afresh. functions holds their first addresses in rising order, and must stay valid. */
bool sim_profile_start(struct board *board, const uint32_t *functions, size_t count);
void sim_profile_stop(struct board *board);
/* Goes on after a stop, which must have been in the same call. */
void sim_profile_resume(struct board *board);
size_t sim_profile_nodes(struct board *board, const struct sim_node **nodes);
size_t sim_profile_lines(struct board *board, const struct sim_line **lines);

/* The tracker follows marked bits through a run. They are the secret ones, or for the memory check
 * the uninitialised ones. */

enum sim_leak_kind {
    LEAK_BRANCH,
    LEAK_ADDRESS,
    LEAK_DIVISION,
    LEAK_OUTPUT, /* this one and those after it are the memory check's */
    READ_OUTSIDE,
    WRITE_OUTSIDE,
    BELOW_STACK_POINTER,
};

struct sim_leak {
    uint32_t kind;
    uint32_t address; /* of the data, for the memory check's kinds */
    struct sim_backtrace where;
};

bool sim_track_secrets(struct board *board);
bool sim_mark(struct board *board, uint32_t address, uint32_t size, bool secret);
/* Marks those registers, by number, and no other register or flag. */
void sim_mark_registers(struct board *board, uint64_t registers);
bool sim_register_is_marked(struct board *board, unsigned number);
void sim_declare_variable_time(struct board *board, uint32_t start, uint32_t end);
/* A jump there from declared code is a tail call, which the declaration covers. */
void sim_declare_function(struct board *board, uint32_t start);
size_t sim_leaks(struct board *board, const struct sim_leak **leaks);

/* Memory check */

enum sim_right {
    RIGHT_READ = 1,
    RIGHT_WRITE = 2,
    RIGHT_OUTPUT = 4,  /* remembers where uninitialised bits were stored */
    RIGHT_STACK = 8,   /* reading and writing, from SP up */
    RIGHT_TRUSTED = 16 /* reading and writing, for trusted code */
};

/* Starts the tracker with no right to any memory, and paused. */
bool sim_check_memory(struct board *board, uint32_t trusted_start, uint32_t trusted_end);
bool sim_grant(struct board *board, uint32_t address, uint32_t size, unsigned rights);
/* While it is paused, bits are still followed but nothing is reported. */
void sim_pause_check(struct board *board, bool paused);
/* Reports the stores that left bits uninitialised there. Returns the offset of the first byte that
 * nothing was stored to, or size. */
uint32_t sim_check_output(struct board *board, uint32_t address, uint32_t size);

/* Leakage and skipped instructions, on the Cortex-M4 only. Both take a board that is at the first
 * instruction of a call, with interrupts off. */

struct sim_span {
    uint32_t address, size; /* an address below 64 is a register's number */
};

struct sim_spans {
    const struct sim_span *all;
    size_t count, bytes; /* bytes: of them all */
};

/* What it points to must stay valid. */
struct sim_call {
    uint32_t returns_to; /* which has a breakpoint */
    uint64_t limit;      /* of a trace's instructions, or of the cycles after a skip */
    struct sim_spans outputs;
    /* For traces alone */
    struct sim_spans inputs;
    uint32_t random;          /* the function behind randombytes, which the host stands in for */
    const uint32_t *excluded; /* functions that give no rows, with all that they call */
    size_t excluded_count;
};

enum { SIM_LANES = 64 }; /* traces that run at once */

/* A sample is the weight of a value, or on the other channels its distance from the one before. */
enum sim_channel {
    CHANNEL_WEIGHT,
    CHANNEL_REGISTER,
    CHANNEL_PORT_A,
    CHANNEL_PORT_B,
    CHANNEL_RESULT,
    CHANNEL_BUS,
    CHANNEL_LOAD,
    CHANNEL_STORE,
    CHANNEL_MEMORY,
    CHANNEL_FLAGS,
    SIM_CHANNELS
};

/* An instruction, or one word of those that it moves. */
struct sim_row {
    uint32_t address;
    uint16_t channels; /* a bit for each that it uses */
    uint8_t written;   /* the register, with CHANNEL_REGISTER */
    bool skipped;      /* an access whose condition fails */
};

struct sim_traces {
    size_t count;
    uint64_t seed;             /* of randombytes and the chip's generator */
    uint8_t *inputs, *outputs; /* the spans' bytes, by trace; outputs may be NULL */
    struct sim_row *path;      /* which every trace must take */
    size_t rows;
    /* One of these three says what the traces are for. */
    bool learns;      /* one trace fills in the path, and lowers `rows` from its room */
    uint32_t *sums;   /* NULL, or by row and channel: the samples and their squares are added */
    uint8_t *samples; /* NULL, or by batch of lanes, row, channel and lane */
    bool diverged;    /* set if a trace leaves the path */
};

/* The board then serves the tracer alone. */
struct tracer *sim_new_tracer(struct board *board, const struct sim_call *call);
void sim_free_tracer(struct tracer *tracer);
/* Each trace starts from the same state. If this returns false, sim_event says why. */
bool sim_trace(struct tracer *tracer, struct sim_traces *traces);

/* Runs up to `most` instructions of a call, and returns how many. addresses may be NULL. */
size_t sim_walk(struct board *board, uint32_t returns_to, uint32_t *addresses, size_t most);

struct sim_skips {
    uint32_t position;      /* the number of the call's instructions that the board has run */
    const uint32_t *chosen; /* the instructions to skip, one in each run: rising, from position */
    size_t count;
    uint8_t *stops, *outputs; /* by run: its enum sim_stop, and the spans' bytes */
};

/* Leaves the board at a new position of the undisturbed call. Returns false without memory. */
bool sim_skip(struct board *board, const struct sim_call *call, struct sim_skips *skips);

#pragma GCC visibility pop

#endif
