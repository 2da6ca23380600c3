/* Arm's own peripherals, the serial line to the host, and how a chip adds its devices. */
#ifndef SIM_PERIPHERALS_H
#define SIM_PERIPHERALS_H

#include <stdbool.h>
#include <stdint.h>

struct board;

struct peripherals {
    struct {
        uint32_t control, reload, value; /* value: at cycle `since` */
        uint64_t since;
    } systick;
    struct {
        uint32_t demcr, control, count; /* count: at cycle `since` */
        uint64_t since;
    } dwt;
    uint32_t scr;
};

/* One access to a register. On a write, `mask` has the bits of the bytes that are written. */
struct access {
    uint32_t address, offset, value, mask;
    bool write;
};

/* A device answers an access, or returns false if it does not model that register. */
typedef bool device(struct board *b, struct access *a);
device systick_device, dwt_device, nvic_device, scb_device;

/* A register that holds what is written to its `writable` bits. */
static inline bool plain_register(struct access *a, uint32_t *word, uint32_t writable) {
    if (a->write) {
        *word ^= (*word ^ a->value) & a->mask & writable;
    }
    a->value = *word;
    return true;
}

static inline bool constant_register(struct access *a, uint32_t value) {
    a->value = value;
    return true;
}

void reset_peripherals(struct board *b, uint64_t rng_seed);
/* Returns false for a bus error. */
bool access_peripheral(struct board *b, uint32_t address, unsigned size, uint32_t *value,
                       bool write);

/* Makes the interrupt pending if it is due, and returns when it next can be. */
uint64_t update_systick(struct board *b);
void update_cycle_counter(struct board *b);
void update_interrupts(struct board *b);

/* A transmitter that holds one byte while it sends another. */

enum { SERIAL_BUFFER = 64 * 1024 };

struct serial_line {
    uint64_t empty_at, complete_at;
    uint32_t count;
    uint8_t sent[SERIAL_BUFFER];
};

void serial_send(struct board *b, uint8_t byte, uint64_t cycles_a_bit);
void serial_skip_polls(struct board *b);
bool serial_is_full(const struct board *b);

/* The chip supplies these. */

void chip_reset(struct board *b, uint64_t rng_seed);
void chip_reseed(struct board *b, uint64_t rng_seed);
device chip_device;
bool chip_is_populated(uint32_t address);         /* if not, an access is a bus error */
uint64_t chip_update_interrupts(struct board *b); /* as update_systick */
/* Stops the run if the memory at that address is switched off. */
void chip_check_bank_clock(struct board *b, uint32_t address);

#endif
