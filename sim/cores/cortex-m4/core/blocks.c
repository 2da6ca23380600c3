/* Decodes runs of instructions once, and keeps those that lie in flash. */
#include "../board.h"

#include <stdlib.h>

enum { MOST_KEPT = 256 << 20 }; /* bytes; a random image could otherwise ask for gigabytes */

static size_t block_size(unsigned length) {
    return sizeof(struct block) + (length + 1) * sizeof(struct insn);
}

bool blocks_init(struct blocks *blocks) {
    blocks->scratch = malloc(block_size(BLOCK_LENGTH));
    return blocks->scratch;
}

void forget_code(struct board *b) {
    struct blocks *blocks = &b->blocks;
    for (size_t k = 0; blocks->kept && k < BLOCK_STARTS; k++) {
        if (blocks->at[k]) {
            blocks->kept -= block_size(blocks->at[k]->length);
            free(blocks->at[k]);
            blocks->at[k] = NULL;
        }
    }
    for (size_t k = 0; blocks->singles && k < BLOCK_STARTS; k++) {
        free(blocks->singles[k]);
    }
    free(blocks->singles);
    blocks->singles = NULL;
}

static bool is_breakpoint(const struct board *b, uint32_t pc) {
    for (unsigned k = 0; k < b->breakpoint_count; k++) {
        if (b->breakpoints[k] == pc) {
            return true;
        }
    }
    return false;
}

static const uint8_t *code_at(struct board *b, uint32_t pc) {
    return bank_holds_code(bank_of(pc)) ? memory_at(&b->memory, pc, 2) : NULL;
}

static uint8_t fetch_and_decode(struct board *b, struct insn *i, uint32_t pc, uint8_t itstate) {
    const uint8_t *first = code_at(b, pc);
    const uint8_t *second = first && is_wide(get_bytes(first, 2)) ? code_at(b, pc + 2) : first;
    if (second) {
        return decode(i, pc, get_bytes(first, 2), get_bytes(second, 2), itstate);
    }
    decode(i, pc, 0xDE00, 0, itstate);
    i->op = OP_FETCH_FAULT;
    i->cond = COND_ALWAYS;
    return 0;
}

/* The stack limit is checked between blocks, so one ends wherever SP may have gone down. */
static bool ends_block(const struct insn *i) {
    bool pushes = accesses_memory(i) && i->n == SP && (int32_t)i->step < 0;
    bool releases = i->op == OP_ADD && i->n == SP && i->m == ZERO;
    return i->jump || i->op >= OP_UNDEFINED || pushes || (i->writes & BIT(SP) && !releases);
}

static void decode_block(struct board *b, struct block *block, unsigned most) {
    uint32_t pc = b->core.r[PC];
    uint8_t itstate = b->core.itstate;
    bool fpu_claimed = false, at_boundary = false;
    struct insn *i;
    *block =
        (struct block){.breakpoint = is_breakpoint(b, pc), .marker = has_marker(&b->markers, pc)};
    do {
        i = &block->insns[block->length++];
        itstate = fetch_and_decode(b, i, pc, itstate);
        pc += i->size;
        i->flow = b->observers.tracker ? flow_of(i) : FLOW_ANY;
        if (b->observers.tracker && i->op >= OP_AND && i->op <= OP_RSBS) {
            i->handler = i->guarded = WATCHED(i->op);
        }
        if (i->cond != COND_ALWAYS || (i->fpu && !fpu_claimed)) {
            i->handler = OP_GUARD;
        }
        fpu_claimed |= i->fpu && i->cond == COND_ALWAYS;
        /* Blocks entered at different places soon end at the same ones, and so are shared. */
        at_boundary |= pc / BLOCK_BYTES != i->pc / BLOCK_BYTES;
    } while (block->length < most && (!at_boundary || itstate) && !ends_block(i) &&
             !is_breakpoint(b, pc) && !has_marker(&b->markers, i->pc) &&
             !has_marker(&b->markers, pc));
    i[1] = (struct insn){.handler = OP_END, .pc = pc, .itstate = itstate};
}

struct block *block_at_pc(struct board *b) {
    struct blocks *blocks = &b->blocks;
    uint32_t offset = b->core.r[PC] - FLASH_BASE;
    bool keep = offset < FLASH_SIZE && !b->core.itstate;
    if (keep && blocks->at[offset / 2]) {
        return blocks->at[offset / 2];
    }
    b->ran_from_ram |= bank_of(b->core.r[PC]) != BANK_FLASH;
    /* Code in RAM may change under us, so it is decoded an instruction at a time. */
    decode_block(b, blocks->scratch, keep ? BLOCK_LENGTH : 1);
    size_t size = block_size(blocks->scratch->length);
    struct block *copy = keep && blocks->kept < MOST_KEPT ? malloc(size) : NULL;
    if (!copy) {
        return blocks->scratch;
    }
    blocks->kept += size;
    blocks->scratch->is_kept = true;
    return blocks->at[offset / 2] = memcpy(copy, blocks->scratch, size);
}

struct block *instruction_at_pc(struct board *b) {
    struct blocks *blocks = &b->blocks;
    uint32_t offset = b->core.r[PC] - FLASH_BASE;
    if (!blocks->singles) {
        blocks->singles = calloc(BLOCK_STARTS, sizeof *blocks->singles);
    }
    struct block **slot = blocks->singles && offset < FLASH_SIZE ? &blocks->singles[offset / 2] : 0;
    if (slot && *slot && (*slot)->insns->itstate == b->core.itstate) {
        return *slot;
    }
    if (slot && !*slot) {
        *slot = malloc(block_size(1));
    }
    struct block *block = slot && *slot ? *slot : blocks->scratch;
    b->ran_from_ram |= bank_of(b->core.r[PC]) != BANK_FLASH;
    decode_block(b, block, 1);
    return block;
}
