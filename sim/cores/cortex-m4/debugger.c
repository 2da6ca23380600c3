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
    blocks_forget(&b->blocks);
    free(b->blocks.scratch);
    free(b->markers.all);
    observers_free(&b->observers);
    free(b);
}

struct observers *observers_of(struct board *b) {
    return &b->observers;
}

const struct sim_event *sim_event(struct board *b) {
    return &b->event;
}

struct sim_conditions sim_conditions(const struct board *b) {
    return (struct sim_conditions){core_hz(b), b->flash_port.wait_states, b->ran_from_ram};
}

uint64_t sim_cycles(const struct board *b) {
    return b->cycles;
}

bool sim_read(struct board *b, uint32_t address, uint8_t *out, uint32_t size) {
    const uint8_t *bytes = memory_at(&b->memory, address, size);
    return bytes && memcpy(out, bytes, size);
}

bool sim_write(struct board *b, uint32_t address, const uint8_t *in, uint32_t size) {
    uint8_t *bytes = memory_at(&b->memory, address, size);
    if (bank_of(address) == BANK_FLASH) {
        blocks_forget(&b->blocks);
    }
    return bytes && memcpy(bytes, in, size);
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

bool sim_add_breakpoint(struct board *b, uint32_t address) {
    if (b->breakpoint_count == MAX_BREAKPOINTS) {
        return false;
    }
    b->breakpoints[b->breakpoint_count++] = address & ~1u;
    blocks_forget(&b->blocks);
    return true;
}

void sim_remove_breakpoint(struct board *b, uint32_t address) {
    for (unsigned k = 0; k < b->breakpoint_count; k++) {
        if (b->breakpoints[k] == (address & ~1u)) {
            b->breakpoints[k] = b->breakpoints[--b->breakpoint_count];
            blocks_forget(&b->blocks);
            return;
        }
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
