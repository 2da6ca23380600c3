/* The peripherals of the F407 that firmware needs to keep time and to talk. */
#ifndef SIM_PERIPHERALS_H
#define SIM_PERIPHERALS_H

#include <stdbool.h>
#include <stdint.h>

struct board;

enum { GPIO_PORTS = 9, SERIAL_BUFFER = 64 * 1024 };

/* Words of RCC. */
enum { RCC_CR, RCC_PLLCFGR, RCC_CFGR, RCC_AHB1ENR = 12, RCC_AHB2ENR, RCC_APB1ENR = 16 };
enum { RCC_APB2ENR = 17, RCC_CSR = 29, RCC_WORDS = 34 };

struct peripherals {
    uint32_t rcc[RCC_WORDS], pwr, acr, gpio[GPIO_PORTS][10];
    struct {
        uint32_t registers[7];
        uint64_t empty_at, complete_at;
        uint32_t count;
        uint8_t sent[SERIAL_BUFFER];
    } usart;
    struct {
        uint32_t control;
        uint64_t state, ready_at;
    } rng;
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
device rcc_device, pwr_device, flash_device, gpio_device, usart_device, rng_device;
device systick_device, dwt_device, nvic_device, scb_device, id_device;

/* A register that holds what is written to its `writable` bits. */
static inline bool plain_register(struct access *a, uint32_t *word, uint32_t writable) {
    if (a->write) {
        *word ^= (*word ^ a->value) & a->mask & writable;
    }
    a->value = *word;
    return true;
}

void reset_peripherals(struct board *b, uint64_t rng_seed);
/* Returns false for a bus error. */
bool access_peripheral(struct board *b, uint32_t address, unsigned size, uint32_t *value,
                       bool write);

uint32_t core_hz(const struct board *b);
uint32_t rng_hz(const struct board *b); /* zero while the PLL is off */
unsigned apb1_divider(const struct board *b);
bool ccm_has_clock(const struct board *b);
bool serial_is_full(const struct board *b);

/* Each makes its interrupt pending if it is due, and returns when it next can be. */
uint64_t update_systick(struct board *b);
uint64_t update_usart(struct board *b);
void update_cycle_counter(struct board *b);
void update_interrupts(struct board *b);

#endif
