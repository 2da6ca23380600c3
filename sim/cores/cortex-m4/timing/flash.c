/* Flash with wait states (RM0090, section 3.5.2): it delivers one line at a time. */
#include "timing.h"

#include <string.h>

/* Moves a line to the front of an LRU cache, and says whether it was there. */
static bool touch(uint32_t *lines, unsigned count, uint32_t line) {
    unsigned k = 0;
    while (k < count - 1 && lines[k] != line) {
        k++;
    }
    bool hit = lines[k] == line;
    memmove(lines + 1, lines, k * sizeof *lines);
    lines[0] = line;
    return hit;
}

/* Starts a read once the array is free, and returns the cycle of a request that need not wait. */
static uint64_t read_line(struct flash_port *port, uint64_t now) {
    uint64_t due = (now > port->free_at ? now : port->free_at) + port->wait_states;
    port->free_at = due + 1;
    return due;
}

unsigned flash_fetch(struct flash_port *port, uint32_t address, uint64_t now) {
    uint32_t line = address / FLASH_LINE + 1;
    uint64_t due = now;
    if (line == port->line) {
        return 0;
    }
    port->line = line;
    if (port->instruction_cache && touch(port->instructions, INSTRUCTION_LINES, line)) {
        return 0;
    }
    if (line != port->ahead) {
        due = read_line(port, now);
    } else if (port->ahead_due > now) {
        due = port->ahead_due;
    }
    if (port->prefetch) {
        port->ahead = line + 1;
        port->ahead_due = read_line(port, due);
    }
    return (unsigned)(due - now);
}

unsigned flash_load(struct flash_port *port, uint32_t address, uint64_t now) {
    bool hit = touch(port->data, port->data_cache ? DATA_LINES : 1, address / FLASH_LINE + 1);
    return hit ? 0 : (unsigned)(read_line(port, now) - now);
}
