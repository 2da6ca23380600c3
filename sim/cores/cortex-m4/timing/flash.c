/* Flash with wait states (RM0090, section 3.5.2): it delivers one line at a time. */
#include "timing.h"

#include <string.h>

enum { NOT_CACHED = INSTRUCTION_LINES };
/* The core fetches up to 12 bytes beyond a block, which lie in at most this many more lines. */
enum { LINES_BEYOND = 2 };

static uint32_t line_of(uint32_t address) {
    return address / FLASH_LINE + 1;
}

void flash_configure(struct flash_port *port, unsigned wait_states, bool prefetch,
                     bool instruction_cache, bool data_cache) {
    *port = (struct flash_port){.wait_states = wait_states,
                                .prefetch = prefetch,
                                .instruction_cache = instruction_cache,
                                .data_cache = data_cache,
                                .code.count = {INSTRUCTION_LINES}};
    for (unsigned k = 0; k < INSTRUCTION_LINES; k++) {
        port->code.newer[k] = (uint8_t)((k + 1) % INSTRUCTION_LINES);
        port->code.older[port->code.newer[k]] = (uint8_t)k;
    }
}

static inline unsigned find_code(const struct code_cache *c, uint32_t line) {
    unsigned slot = c->slot[line % LINE_HASHES];
    if (!c->count[line % LINE_HASHES]) {
        return NOT_CACHED;
    }
    if (c->lines[slot] != line) {
        for (slot = 0; slot < INSTRUCTION_LINES && c->lines[slot] != line; slot++) {
        }
    }
    return slot;
}

/* Makes a line the newest, and says whether it was there. For the oldest, the ring only turns. */
static inline bool use_code(struct code_cache *c, uint32_t line) {
    unsigned newest = c->newest, oldest = c->newer[newest], slot = find_code(c, line);
    if (slot == NOT_CACHED) {
        c->count[c->lines[oldest] % LINE_HASHES]--;
        c->count[line % LINE_HASHES]++;
        c->slot[line % LINE_HASHES] = (uint8_t)oldest;
        c->lines[oldest] = line;
        c->newest = oldest;
        return false;
    }
    if (slot != newest && slot != oldest) {
        uint8_t older = c->older[slot], newer = c->newer[slot];
        c->newer[older] = newer, c->older[newer] = older;
        c->older[slot] = (uint8_t)newest, c->newer[slot] = (uint8_t)oldest;
        c->newer[newest] = c->older[oldest] = (uint8_t)slot;
    }
    c->newest = slot;
    return true;
}

static bool is_cached(struct flash_port *port, uint32_t line) {
    uint32_t k = line - port->origin - 1;
    return k < port->foreseen ? port->was_cached[k] : use_code(&port->code, line);
}

/* Starts a read once the array is free, and returns the cycle of a request that need not wait. */
static uint64_t read_line(struct flash_port *port, uint64_t now) {
    uint64_t due = (now > port->free_at ? now : port->free_at) + port->wait_states;
    port->free_at = due + 1;
    return due;
}

unsigned flash_fetch(struct flash_port *port, uint32_t address, uint64_t now) {
    uint32_t line = line_of(address);
    uint64_t due = now;
    if (line == port->line) {
        return 0;
    }
    port->line = line;
    if (port->instruction_cache && is_cached(port, line)) {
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

unsigned flash_data_misses(struct flash_port *port, uint32_t address, unsigned size) {
    unsigned misses = 0, last = port->data_cache ? DATA_LINES - 1 : 0;
    for (uint32_t line = line_of(address); line <= line_of(address + size - 1); line++) {
        unsigned k = 0;
        while (k < last && port->data[k] != line) {
            k++;
        }
        misses += port->data[k] != line;
        memmove(port->data + 1, port->data, k * sizeof *port->data);
        port->data[0] = line;
    }
    return misses;
}

unsigned flash_load(struct flash_port *port, unsigned misses, uint64_t now) {
    unsigned waits = 0;
    while (misses--) {
        waits += (unsigned)(read_line(port, now) - now);
    }
    return waits;
}

static uint16_t after(uint64_t since, uint64_t cycle) {
    return cycle > since ? (uint16_t)(cycle - since) : 0;
}

/* Zero for a prefetched line that the block cannot reach. */
static uint16_t lines_ahead(const struct flash_port *port, unsigned lines) {
    uint32_t distance = port->ahead - port->origin;
    return distance <= lines + LINES_BEYOND + 1 ? (uint16_t)distance : 0;
}

/* Whether the lines beyond are fetched depends on the timing, so they are only looked for. */
static unsigned look_beyond(const struct code_cache *c, uint32_t line) {
    unsigned first = find_code(c, line), second = find_code(c, line + 1);
    bool is_evicted = first == NOT_CACHED && second == c->newer[c->newest];
    return (first != NOT_CACHED) | (second != NOT_CACHED && !is_evicted) << 1;
}

uint64_t flash_foresee(struct flash_port *port, unsigned bytes, uint64_t since) {
    const uint32_t origin = port->origin = port->line;
    const unsigned lines = line_of(port->next_fetch + bytes - 1) - origin;
    uint64_t hash = port->next_fetch | (uint64_t)port->wait_states << 32 |
                    (uint64_t)port->prefetch << 36 | (uint64_t)port->instruction_cache << 37;
    if (port->instruction_cache) {
        uint64_t hits = 0;
        for (unsigned k = 0; k < lines; k++) {
            hits = 2 * hits + (port->was_cached[k] = use_code(&port->code, origin + 1 + k));
            hash = k % 32 == 31 ? mix(hash, hits) : hash;
        }
        hash = mix(mix(hash, 0), hits << 2 | look_beyond(&port->code, origin + 1 + lines));
    }
    port->foreseen = lines;
    return mix(mix(hash, lines_ahead(port, lines)),
               after(since, port->word_due) | (uint64_t)after(since, port->ahead_due) << 16 |
                   (uint64_t)after(since, port->free_at) << 32);
}

struct flash_change flash_remember(struct flash_port *port, uint32_t first_fetch, uint64_t since) {
    struct flash_change change = {after(since, port->word_due), after(since, port->ahead_due),
                                  after(since, port->free_at), lines_ahead(port, port->foreseen),
                                  (uint16_t)(port->next_fetch - first_fetch)};
    port->foreseen = 0;
    return change;
}

void flash_replay(struct flash_port *port, const struct flash_change *change, uint64_t since) {
    port->word_due = since + change->word_due;
    port->ahead_due = since + change->ahead_due;
    port->free_at = since + change->free_at;
    port->ahead = change->ahead ? port->origin + change->ahead : port->ahead;
    port->next_fetch += change->fetched;
    port->line = line_of(port->next_fetch - 4);
    for (uint32_t line = port->origin + port->foreseen; line < port->line;) {
        use_code(&port->code, ++line); /* harmless if the cache is off, as it is then never read */
    }
    port->foreseen = 0;
}
