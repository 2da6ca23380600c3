/* Making and flashing a board, and a debugger's view of it. */
#include "board.h"
#include "image/image.h"

#include <stdlib.h>

enum { ELF_FLAGS = 36 };

struct board *sim_new(uint64_t rng_seed) {
    struct board *b = calloc(1, sizeof *b);
    (void)rng_seed; /* the chip has no generator */
    if (b) {
        /* RAM and registers are not zero at power-on, and code that relies on it should fail. */
        memset(&b->memory, 0xA5, sizeof b->memory);
        memset(b->r, 0xA5, REGISTERS);
        for (unsigned k = 0; k < 256; k++) {
            b->r[CONSTANTS + k] = (uint8_t)k;
        }
    }
    return b;
}

void sim_free(struct board *b) {
    observers_free(&b->observers);
    free(b);
}

const char *sim_load(struct board *b, const uint8_t *bytes, size_t size) {
    struct span file = {bytes, size};
    const char *error = load_flash(&b->memory, file);
    forget_code(b);
    reset_io(b);
    b->pc = 0;
    b->stop = SIM_RUNNING;
    if (!error && is_elf(file) && (bytes[ELF_FLAGS] & 0x7F) != ELF_ARCHITECTURE) {
        return "the ELF file is for another AVR than the " CHIP_NAME;
    }
    return error;
}

struct sim_conditions sim_conditions(const struct board *b) {
    (void)b;
    return (struct sim_conditions){0};
}

uint32_t sim_register(const struct board *b, unsigned number) {
    return number == SIM_AVR_SREG ? get_sreg(b)
           : number == SIM_AVR_SP ? DATA_BASE + (uint32_t)b->sp
           : number == SIM_AVR_PC ? 2 * b->pc
                                  : b->r[number % REGISTERS];
}

void sim_set_register(struct board *b, unsigned number, uint32_t value) {
    if (number == SIM_AVR_SREG) {
        set_sreg(b, (uint8_t)value);
    } else if (number == SIM_AVR_SP) {
        b->lowest_sp = b->sp = (uint16_t)value;
        b->sp_is_half_written = false;
    } else if (number == SIM_AVR_PC) {
        b->pc = value / 2 % FLASH_WORDS;
        b->observers.calls.depth = 0;
    } else if (number < REGISTERS) {
        b->r[number] = (uint8_t)value;
    }
}

void sim_set_watchpoints(struct board *b, const struct sim_watchpoint *all, size_t count) {
    b->watchpoints = all;
    b->watchpoint_count = count;
}

bool sim_guard_stack(struct board *b, uint32_t limit_address) {
    return (b->stack_limit = memory_at(&b->memory, limit_address, 2));
}

uint32_t sim_take_lowest_sp(struct board *b) {
    uint32_t lowest = DATA_BASE + (uint32_t)b->lowest_sp;
    b->lowest_sp = b->sp;
    return lowest;
}
