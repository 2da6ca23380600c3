/* The three-stage pipeline, an instruction at a time. Numbers in brackets are the rules of
 * docs/platforms/virtual-board.md. An instruction is decoded while the one before it executes, so
 * each step plays out those cycles first, and then charges the new instruction's own. */
#include "../board.h"

enum { BUFFER_HALFWORDS = 6 };

/* How an instruction ends, which decides what may overlap it. */
enum tail {
    TAIL_SINGLE_CYCLE,
    TAIL_CLOSED,       /* several cycles, and nothing overlaps them */
    TAIL_LOAD,         /* its last cycle is a data cycle */
    TAIL_STORE,        /* a data cycle is still to come, beside the next instruction */
    TAIL_INDEXED_STORE /* its last cycle is a data cycle, and only a NOP hides there */
};
enum { TAIL_MASK = 7, BANK_SHIFT = 3, WAS_SHORT = 64, WAITED_FOR_BASE = 128 };

struct step {
    struct pipeline *p;
    struct flash_port *port;
    uint64_t now;
    struct cost cost;
    bool waited;          /* in decode, for anything but its own fetch */
    bool waited_for_base; /* which the store before it wrote back */
};

static void stall(struct step *s, enum sim_stall kind, unsigned cycles) {
    s->cost.cycles += cycles;
    s->cost.stalls[kind] += cycles;
}

static bool waits_for_flash(const struct step *s) {
    return s->port->wait_states && s->p->arriving && s->now < s->port->word_due;
}

static void request_word(struct flash_port *port, uint64_t now) {
    if (port->wait_states && bank_of(port->next_fetch) == BANK_FLASH) {
        port->word_due = now + 1 + flash_fetch(port, port->next_fetch, now);
    }
    port->next_fetch += 4;
}

/* [9] One cycle of the fetch stage. `leaving` halfwords go from decode to execute; their room
 * counts only if no instruction of several cycles is executing. */
static void fetch_cycle(struct step *s, unsigned leaving, bool multi_cycle, bool slot_free) {
    struct pipeline *p = s->p;
    unsigned held = p->ready + p->arriving - (multi_cycle ? 0 : leaving);
    p->ready -= leaving;
    if (!waits_for_flash(s)) {
        p->ready += p->arriving;
        p->arriving = 0;
        if (slot_free && held + 2 <= BUFFER_HALFWORDS) {
            p->arriving = 2;
            request_word(s->port, s->now);
        }
    }
    s->now++;
}

/* Gives the state in which the target is in decode, with the word after it on its way. Returns the
 * cycles that flash adds to the two which that takes. */
static inline unsigned restart_fetch(struct board *b, uint32_t target, uint64_t start) {
    struct flash_port *port = &b->flash_port;
    b->pipeline = (struct pipeline){.ready = 2 - (target >> 1 & 1), .arriving = 2, .busy = 1};
    if (!port->wait_states) {
        return 0;
    }
    port->next_fetch = target & ~3u;
    request_word(port, start);
    uint64_t arrival = port->word_due > start + 1 ? port->word_due : start + 1;
    request_word(port, arrival);
    return (unsigned)(arrival - start) - 1;
}

void refill_pipeline(struct board *b, uint32_t target) {
    restart_fetch(b, target, b->cycles);
}

unsigned fetch_target(struct board *b) {
    return restart_fetch(b, b->core.r[PC], b->cycles - FETCH_CYCLES);
}

/* [16] Two cycles if the quotient is plainly zero, else four of its bits a cycle. */
unsigned division_cycles(uint32_t dividend, uint32_t divisor, bool is_signed) {
    dividend = is_signed && dividend >> 31 ? -dividend : dividend;
    divisor = is_signed && divisor >> 31 ? -divisor : divisor;
    if (dividend == 0 || divisor == 0) {
        return 2;
    }
    int bits = __builtin_clz(divisor) - __builtin_clz(dividend);
    return bits < 0 ? 3 : 5 + (unsigned)bits / 4;
}

static enum bank loaded_bank(const struct pipeline *p) {
    return p->last >> BANK_SHIFT & 7;
}

/* [2, 5, 8, 18] Whether i can start in the data cycle of the instruction before it. */
static bool can_overlap(const struct pipeline *p, const struct insn *i, enum unit unit) {
    enum tail tail = p->last & TAIL_MASK;
    if (unit == UNIT_NOP) {
        return tail == TAIL_LOAD || tail == TAIL_INDEXED_STORE;
    }
    if (tail != TAIL_LOAD || (unit != UNIT_LOAD && unit != UNIT_STORE) || i->jump) {
        return false;
    }
    enum bank bank = bank_of(i->address), before = loaded_bank(p);
    bool after_ram = before != BANK_FLASH && before != BANK_PERIPHERAL;
    return (bank == before || (bank_is_slow(bank) && after_ram)) &&
           !(address_registers(i) & (p->results | p->base));
}

/* Holds i in decode until it can execute. Returns whether it overlaps the instruction before. */
static bool leave_decode(struct step *s, const struct insn *i, enum unit unit) {
    struct pipeline *p = s->p;
    enum tail tail = p->last & TAIL_MASK;
    unsigned halfwords = i->size / 2u, executing = p->busy, blocked = 0;
    bool is_load = unit == UNIT_LOAD || unit == UNIT_LOAD_MULTIPLE;
    bool overlaps = can_overlap(p, i, unit);
    enum sim_stall cause = STALL_ADDRESS;
    if (tail == TAIL_STORE && is_load) { /* [4] */
        blocked = !(p->last & WAITED_FOR_BASE), cause = STALL_LOAD_AFTER_STORE;
    } else if (tail == TAIL_STORE && address_registers(i) & p->base) { /* [8] */
        blocked = 1, s->waited_for_base = true;
    } else if (tail == TAIL_SINGLE_CYCLE && unit >= UNIT_LOAD) { /* [7] */
        blocked = (address_registers(i) & p->results) != 0;
    }
    /* [12] A conditional branch fetches its target before its condition is known. */
    bool takes_slot = i->op == OP_BCOND;
    for (unsigned cycle = 1;; cycle++) {
        bool decoded = p->ready >= halfwords;
        bool multi_cycle = tail != TAIL_SINGLE_CYCLE && cycle <= executing + blocked;
        if (decoded && cycle + overlaps >= executing + blocked) {
            fetch_cycle(s, halfwords, multi_cycle, !takes_slot);
            return cycle < executing;
        }
        if (cycle >= executing) {
            bool for_flash = s->port->wait_states && s->now <= s->port->word_due;
            stall(s,
                  cycle < executing + blocked ? cause
                  : for_flash                 ? STALL_FLASH
                                              : STALL_FETCH,
                  1);
        }
        s->waited |= decoded;
        fetch_cycle(s, 0, multi_cycle, true);
    }
}

/* [14, 15, 18] What an access costs beyond its cycles in a fast bank. */
static void memory_stalls(struct step *s, const struct insn *i, bool overlapped) {
    enum bank bank = bank_of(i->address);
    bool buffered = i->unit == UNIT_STORE && i->m == ZERO;
    if (i->bytes <= 4 && i->address & (i->bytes - 1)) {
        stall(s, STALL_UNALIGNED, i->bytes == 4 && i->address & 1 ? 2 : 1);
    }
    if (bank_is_slow(bank) && !buffered && (!overlapped || bank != loaded_bank(s->p))) {
        stall(s, STALL_BANK, 1);
    }
    if (i->n == ZERO && i->op != OP_TABLE_BRANCH) {
        stall(s, STALL_BANK, 1);
    }
    if (bank == BANK_FLASH && s->port->wait_states) {
        stall(s, STALL_FLASH, flash_load(s->port, i->misses, s->now));
    }
}

/* [10, 11, 12] The cycles between a taken branch and its target. */
static void branch(struct step *s, const struct insn *i, bool late) {
    unsigned refill = i->jump == JUMP_AFTER_LOAD ? 3 : i->jump == JUMP_IN_EXECUTE || late ? 2 : 1;
    if (refill == 1 && s->waited && i->op != OP_BCOND && i->cond == COND_ALWAYS) {
        refill = 0;
    }
    stall(s, STALL_BRANCH, refill);
}

struct cost time_instruction(struct board *b, const struct insn *i, bool jumped) {
    struct pipeline *p = &b->pipeline;
    struct step s = {.p = p, .port = &b->flash_port, .now = b->cycles - p->busy};
    enum unit unit = i->skipped ? UNIT_ALU : i->unit;

    /* [13] An IT that is already fetched folds into the 16-bit instruction before it. */
    if (unit == UNIT_IT && p->last & WAS_SHORT && p->ready > 0) {
        p->ready--;
        p->last &= ~WAS_SHORT;
        return s.cost;
    }
    bool link_is_fresh = i->op == OP_BX && p->results & BIT(LR);
    bool overlapped = leave_decode(&s, i, unit);
    unsigned before = s.cost.cycles, own = i->skipped ? 1 : i->cycles;
    enum tail tail = own > 1 ? TAIL_CLOSED : TAIL_SINGLE_CYCLE;
    if (unit == UNIT_DIVIDE) {
        own = i->latency, tail = TAIL_CLOSED;
    } else if (unit == UNIT_LOAD) {
        own = 2, tail = TAIL_LOAD;
    } else if (unit == UNIT_STORE) { /* [3, 5] */
        own = i->m == ZERO ? 1 : 2, tail = i->m == ZERO ? TAIL_STORE : TAIL_INDEXED_STORE;
    }
    if (unit >= UNIT_LOAD) {
        memory_stalls(&s, i, overlapped);
    }
    unsigned busy = own + s.cost.cycles - before;
    s.cost.cycles += own - overlapped;
    p->busy = busy < UINT8_MAX ? busy : UINT8_MAX;
    p->last = tail | (tail == TAIL_LOAD ? bank_of(i->address) << BANK_SHIFT : 0) |
              (i->size == 2 ? WAS_SHORT : 0) |
              (tail == TAIL_STORE && s.waited_for_base ? WAITED_FOR_BASE : 0);
    p->results = i->skipped ? 0 : (uint16_t)i->writes;
    p->base = unit >= UNIT_LOAD && i->step ? (uint16_t)BIT(i->n) : 0;
    if (jumped) {
        branch(&s, i, link_is_fresh);
    }
    return s.cost;
}
