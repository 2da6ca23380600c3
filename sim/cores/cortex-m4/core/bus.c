/* Every access but an aligned one to the usual bank: the other memories, peripherals, and bus
 * errors. */
#include "../board.h"

static bool access(struct board *b, struct insn *i, uint32_t address, unsigned size,
                   uint32_t *value, bool write);

static bool bit_band(struct board *b, struct insn *i, uint32_t alias, uint32_t *value, bool write) {
    uint32_t address = bit_band_byte(alias) & ~3u, bit = alias >> 2 & 31, word;
    if (!access(b, i, address, 4, &word, false)) {
        return false;
    }
    if (!write) {
        *value = word >> bit & 1;
        return true;
    }
    word = (word & ~(1u << bit)) | (*value & 1) << bit;
    return access(b, i, address, 4, &word, true);
}

static bool access(struct board *b, struct insn *i, uint32_t address, unsigned size,
                   uint32_t *value, bool write) {
    enum bank bank = bank_of(address);
    bool unaligned = address & (size - 1);
    b->core.r[PC] = i->pc;
    note_variation(b, i, bank << 2 | (address & (size - 1)));
    if (unaligned && (i->unit >= UNIT_LOAD_MULTIPLE || b->exceptions.ccr & CCR_UNALIGN_TRP) &&
        i->op != OP_TABLE_BRANCH) {
        return raise_fault_at(b, FAULT_UNALIGNED, address);
    }
    uint8_t *bytes = memory_at(&b->memory, address, size);
    if (bank_has_a_clock_switch(bank) && bytes) {
        chip_check_bank_clock(b, address);
    }
    if (bytes && !write) {
        if (bank == BANK_FLASH && b->flash_port.wait_states && address == i->address) {
            i->misses = flash_data_misses(&b->flash_port, address, i->bytes);
            note_variation(b, i, VARIATION_MISSES | i->misses);
        }
        *value = size == 4 ? get_bytes(bytes, 4) : size == 2 ? get_bytes(bytes, 2) : *bytes;
        return true;
    }
    if (bytes && bank != BANK_FLASH) {
        memcpy(bytes, value, size);
        return true;
    }
    if (is_bit_band(address)) {
        return bit_band(b, i, address, value, write);
    }
    time_until(b, i, false);
    return (!unaligned && access_peripheral(b, address, size, value, write)) ||
           raise_fault_at(b, FAULT_BUS, address);
}

bool bus_load(struct board *b, struct insn *i, uint32_t address, unsigned size, uint32_t *value) {
    *value = 0;
    return access(b, i, address, size, value, false);
}

bool bus_store(struct board *b, struct insn *i, uint32_t address, unsigned size, uint32_t value) {
    return access(b, i, address, size, &value, true);
}
