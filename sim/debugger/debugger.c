/* What a debugger sees of any core. The core's board.h names these members alike, and declares
 * forget_code, which drops the instructions that it has decoded. */
#include "board.h"

struct observers *observers_of(struct board *b) {
    return &b->observers;
}

const struct sim_event *sim_event(struct board *b) {
    return &b->event;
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
    if ((uintptr_t)bytes - (uintptr_t)b->memory.flash < sizeof b->memory.flash) {
        forget_code(b);
    }
    return bytes && memcpy(bytes, in, size);
}

/* The lowest bit of an address is at most a mark of Thumb code. */
bool sim_add_breakpoint(struct board *b, uint32_t address) {
    if (b->breakpoint_count == MAX_BREAKPOINTS) {
        return false;
    }
    b->breakpoints[b->breakpoint_count++] = address & ~1u;
    forget_code(b);
    return true;
}

void sim_remove_breakpoint(struct board *b, uint32_t address) {
    for (unsigned k = 0; k < b->breakpoint_count; k++) {
        if (b->breakpoints[k] == (address & ~1u)) {
            b->breakpoints[k] = b->breakpoints[--b->breakpoint_count];
            forget_code(b);
            return;
        }
    }
}
