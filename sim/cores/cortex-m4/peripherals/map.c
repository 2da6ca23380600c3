/* Sends an access to one of Arm's peripherals, or else to the chip. */
#include "../board.h"

#define PRIVATE_BUS 0xE0000000u
#define PRIVATE_BUS_SIZE 0x100000u

static const struct {
    uint32_t base, size;
    device *answer;
} arm_devices[] = {
    {0xE0001000, 0x1000, dwt_device},
    {0xE000E010, 0x10, systick_device},
    {0xE000E100, 0x400, nvic_device},
    {0xE000ED00, 0x300, scb_device},
};

void reset_peripherals(struct board *b, uint64_t rng_seed) {
    b->peripherals = (struct peripherals){.dwt.control = 4u << 28};
    flash_configure(&b->flash_port, 0, false, false, false);
    b->deadline = NEVER;
    chip_reset(b, rng_seed);
}

void update_interrupts(struct board *b) {
    uint64_t tick = update_systick(b), others = chip_update_interrupts(b);
    b->deadline = tick < others ? tick : others;
}

static bool dispatch(struct board *b, struct access *a) {
    for (size_t k = 0; k < sizeof arm_devices / sizeof *arm_devices; k++) {
        a->offset = a->address - arm_devices[k].base;
        if (a->offset < arm_devices[k].size) {
            return arm_devices[k].answer(b, a);
        }
    }
    return chip_device(b, a);
}

bool access_peripheral(struct board *b, uint32_t address, unsigned size, uint32_t *value,
                       bool write) {
    unsigned shift = 8 * (address & 3);
    uint32_t mask = UINT32_MAX >> (32 - 8 * size) << shift;
    struct access a = {address & ~3u, 0, *value << shift & mask, mask, write};
    if (address >= PRIVATE_BUS && !b->core.ipsr && b->core.control & CONTROL_NPRIV) {
        return false;
    }
    b->attention |= write;
    if (dispatch(b, &a)) {
        *value = (a.value & mask) >> shift;
        return true;
    }
    if (address - PRIVATE_BUS >= PRIVATE_BUS_SIZE && !chip_is_populated(address)) {
        return false;
    }
    stop_at(b, SIM_UNMODELLED, "a register is not modelled", address);
    *value = 0;
    return true;
}
