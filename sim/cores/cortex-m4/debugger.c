/* Making a board, and a debugger's view of it. */
#include "board.h"

#include <stdlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the host must be little-endian");

struct board *sim_new(uint64_t rng_seed) {
    struct board *b = calloc(1, sizeof *b);
    if (!b || !blocks_init(&b->blocks)) {
        free(b);
        return NULL;
    }
    /* RAM is not zero at power-on, and code that relies on it should fail here too. */
    memset(&b->memory, 0xA5, sizeof b->memory);
    b->lowest_sp = UINT32_MAX;
    reset_peripherals(b, rng_seed);
    return b;
}

void sim_free(struct board *b) {
    forget_code(b);
    free(b->blocks.scratch);
    free(b->markers.all);
    observers_free(&b->observers);
    free(b);
}

struct sim_conditions sim_conditions(const struct board *b) {
    return (struct sim_conditions){core_hz(b), b->flash_port.wait_states, b->ran_from_ram};
}

uint32_t sim_register(const struct board *b, unsigned number) {
    return number == SIM_XPSR    ? get_xpsr(&b->core)
           : number == SIM_FPSCR ? b->core.fpscr
                                 : b->core.r[number % REGISTERS];
}

void sim_set_register(struct board *b, unsigned number, uint32_t value) {
    if (number == SIM_XPSR) {
        set_xpsr(&b->core, value);
    } else if (number == SIM_FPSCR) {
        b->core.fpscr = value;
    } else if (number == PC) {
        b->core.r[PC] = value & ~1u;
        b->observers.calls.depth = 0;
        refill_pipeline(b, b->core.r[PC]);
    } else if (number < PC || (number >= S0 && number < REGISTERS)) {
        b->core.r[number] = value;
    }
}

bool sim_guard_stack(struct board *b, uint32_t limit_address) {
    return (b->stack_limit = memory_at(&b->memory, limit_address, 4));
}

uint32_t sim_take_lowest_sp(struct board *b) {
    uint32_t lowest = b->lowest_sp;
    b->lowest_sp = b->core.r[SP];
    return lowest;
}
