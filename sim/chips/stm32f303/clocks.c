/* RCC and PWR. Oscillators and the PLL are ready as soon as they are on. */
#include "board.h"
#include "rcc.h"

enum { HSI_HZ = 8000000, HSI_ON = 1, HSE_ON = 1 << 16, PLL_ON = 1 << 24, PLL_FROM_HSE = 1 << 16 };
enum { PLL_SETTINGS = 0x3F << 16 };
enum source { FROM_HSI, FROM_HSE, FROM_PLL };

static uint32_t source_hz(const uint32_t *rcc, enum source source) {
    uint32_t hsi = rcc[RCC_CR] & HSI_ON ? HSI_HZ : 0, hse = rcc[RCC_CR] & HSE_ON ? HSE_HZ : 0;
    uint32_t input = rcc[RCC_CFGR] & PLL_FROM_HSE ? hse / (1 + (rcc[RCC_CFGR2] & 15)) : hsi / 2;
    uint32_t factor = 2 + (rcc[RCC_CFGR] >> 18 & 15);
    switch (source) {
    case FROM_HSI: return hsi;
    case FROM_HSE: return hse;
    case FROM_PLL: return rcc[RCC_CR] & PLL_ON ? input * (factor < 16 ? factor : 16) : 0;
    default: return 0;
    }
}

static enum source system_source(const uint32_t *rcc) {
    return rcc[RCC_CFGR] >> 2 & 3;
}

uint32_t core_hz(const struct board *b) {
    const uint32_t *rcc = b->devices.rcc;
    return source_hz(rcc, system_source(rcc)) >> ahb_shift(rcc[RCC_CFGR] >> 4 & 15);
}

uint32_t uart_hz(const struct board *b) {
    const uint32_t *rcc = b->devices.rcc;
    switch (rcc[RCC_CFGR3] & 3) {
    case 0: return core_hz(b) / apb_divider(rcc[RCC_CFGR] >> 11 & 7);
    case 1: return source_hz(rcc, system_source(rcc));
    case 3: return source_hz(rcc, FROM_HSI);
    default: return 0;
    }
}

uint32_t rng_hz(const struct board *b) {
    (void)b;
    return 0;
}

/* Each ready bit lies just above its switch. */
static void settle(uint32_t *rcc) {
    static const uint32_t switches[] = {HSI_ON, HSE_ON, PLL_ON};
    rcc[RCC_CR] |= switches[system_source(rcc)]; /* the clock in use cannot be stopped */
    for (enum source source = FROM_HSI; source <= FROM_PLL; source++) {
        uint32_t ready = switches[source] << 1;
        rcc[RCC_CR] = (rcc[RCC_CR] & ~ready) | (source_hz(rcc, source) ? ready : 0);
    }
    rcc[RCC_CSR] = (rcc[RCC_CSR] & ~2u) | (rcc[RCC_CSR] & 1) << 1;
    if (source_hz(rcc, rcc[RCC_CFGR] & 3)) {
        rcc[RCC_CFGR] = (rcc[RCC_CFGR] & ~12u) | (rcc[RCC_CFGR] & 3) << 2;
    }
}

bool rcc_device(struct board *b, struct access *a) {
    uint32_t *rcc = b->devices.rcc, word = a->offset / 4;
    if (word >= RCC_END) {
        return false;
    }
    uint32_t locked = 12 | (rcc[RCC_CR] & PLL_ON ? PLL_SETTINGS : 0);
    plain_register(a, &rcc[word], word == RCC_CFGR ? ~locked : UINT32_MAX);
    settle(rcc);
    check_speed(b, a);
    return true;
}

bool pwr_device(struct board *b, struct access *a) {
    return a->offset == 0 && plain_register(a, &b->devices.pwr[0], 0x1F3);
}
