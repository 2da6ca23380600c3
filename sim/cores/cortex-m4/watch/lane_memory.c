/* The lanes' memories. They are interleaved by words, as the lanes mostly use one address. */
#include "lanes.h"

#define SYSTEM_BASE 0xE0000000u
enum { DEVICE_WAIT = 1 << 20 }; /* cycles after which any device is ready */

static inline uint32_t *word_at(struct tracer *t, uint32_t address) {
    const uint8_t *bytes = memory_at(&t->board->memory, address & ~3u, 4);
    if (!bytes) {
        return NULL;
    }
    size_t k = (size_t)(bytes - (const uint8_t *)&t->board->memory) / 4;
    if (t->copied_in[k] != t->batch) {
        t->copied_in[k] = t->batch;
        fill(t->words[k], get_bytes(bytes, 4));
    }
    return t->words[k];
}

void reset_words(struct tracer *t, uint32_t from, uint32_t to) {
    for (uint32_t *word; from < to && (word = word_at(t, to - 4)); to -= 4) {
        t->copied_in[(lanes *)word - t->words] = 0;
    }
}

uint8_t *lane_bytes(struct tracer *t, uint32_t address) {
    uint8_t *word = (uint8_t *)word_at(t, address);
    return word ? word + address % 4 : NULL;
}

/* A device is always ready, so that no trace polls longer than another. No time passes for the
 * core's own counters, which read as zero. */
static uint32_t access_device(struct tracer *t, uint32_t address, unsigned size, uint32_t value,
                              bool write) {
    struct board *b = t->board;
    if (address >= SYSTEM_BASE || has_stopped(t)) {
        return 0;
    }
    b->core.r[PC] = t->pc;
    b->cycles += DEVICE_WAIT;
    b->serial.count = 0;
    if (is_bit_band(address)) {
        refuse(t, "an access to a bit-band alias cannot be traced");
    } else if (address % size || !access_peripheral(b, address, size, &value, write)) {
        raise_fault_at(b, FAULT_BUS, address);
    }
    return write ? 0 : value;
}

/* One lane's access of any kind. Returns what was there, and stores `value` unless it is NULL. */
static uint32_t access_lane(struct tracer *t, unsigned l, uint32_t address, unsigned size,
                            const uint32_t *value) {
    if (!memory_at(&t->board->memory, address, size) || (value && bank_of(address) == BANK_FLASH)) {
        return access_device(t, address, size, value ? *value : 0, value);
    }
    uint32_t before = 0;
    for (unsigned k = 0; k < size; k++) {
        uint8_t *byte = lane_bytes(t, address + k) + 4 * l;
        before |= (uint32_t)*byte << 8 * k;
        if (value) {
            *byte = (uint8_t)(*value >> 8 * k);
        }
    }
    return before;
}

/* The word of memory that all the active lanes access at one address, if there is one. */
static inline __attribute__((always_inline)) uint32_t *
common_word(struct tracer *t, const lanes address, unsigned size, uint32_t *common) {
    unsigned first = 0;
    while (!t->recorder.active[first]) {
        first++;
    }
    *common = address[first];
    bool is_one_word = *common % 4 + size <= 4 && all_are(address, *common, t->recorder.active);
    return is_one_word ? word_at(t, *common) : NULL;
}

VECTORISED void load_lanes(struct tracer *t, const lanes address, unsigned size, lanes value) {
    uint32_t common, *word = common_word(t, address, size, &common);
    if (!word) {
        for (unsigned l = 0; l < SIM_LANES; l++) {
            value[l] = t->recorder.active[l] ? access_lane(t, l, address[l], size, NULL) : 0;
        }
        return;
    }
    uint32_t shift = common % 4 * 8, mask = UINT32_MAX >> (32 - 8 * size);
    EACH_LANE (l) {
        value[l] = word[l] >> shift & mask;
    }
}

VECTORISED void store_lanes(struct tracer *t, const lanes address, unsigned size, const lanes value,
                            lanes before) {
    uint32_t common, *word = common_word(t, address, size, &common);
    if (!word || bank_of(common) == BANK_FLASH) {
        for (unsigned l = 0; l < SIM_LANES; l++) {
            before[l] = t->recorder.active[l] ? access_lane(t, l, address[l], size, &value[l]) : 0;
        }
        return;
    }
    uint32_t shift = common % 4 * 8, mask = UINT32_MAX >> (32 - 8 * size);
    EACH_LANE (l) {
        before[l] = word[l] >> shift & mask;
        word[l] = blend(t->recorder.active[l] & mask << shift, value[l] << shift, word[l]);
    }
}
