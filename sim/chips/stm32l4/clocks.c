/* RCC and PWR. Oscillators and the PLL are ready as soon as they are on. A Nucleo has no crystal
 * for HSE, which therefore never is. */
#include "board.h"
#include "rcc.h"

enum { HSI_HZ = 16000000, HSI48_HZ = 48000000 };
enum { MSI_ON = 1, MSI_READY = 2, MSI_RANGE_IN_CR = 8, HSI_ON = 1 << 8, HSI_READY = 1 << 10 };
enum { HSE_READY = 1 << 17, PLL_ON = 1 << 24, PLL_READY = 1 << 25, AUDIO_PLLS_ON = 5 << 26 };
enum { PLL_Q = 20, PLL_R = 24 }; /* an output's switch in PLLCFGR, with its divider above it */
enum source { FROM_MSI, FROM_HSI, FROM_HSE, FROM_PLL };

static uint32_t msi_hz(const uint32_t *rcc) {
    static const uint32_t khz[16] = {100,  200,  400,   800,   1000,  2000,
                                     4000, 8000, 16000, 24000, 32000, 48000};
    unsigned range = rcc[RCC_CR] & MSI_RANGE_IN_CR ? rcc[RCC_CR] >> 4 : rcc[RCC_CSR] >> 8;
    return rcc[RCC_CR] & MSI_ON ? 1000 * khz[range & 15] : 0;
}

static uint32_t hsi_hz(const uint32_t *rcc) {
    return rcc[RCC_CR] & HSI_ON ? HSI_HZ : 0;
}

static uint64_t vco_hz(const uint32_t *rcc) {
    uint32_t config = rcc[RCC_PLLCFGR], m = 1 + (config >> 4 & 15), n = config >> 8 & 127;
    uint64_t input = (config & 3) == 1 ? msi_hz(rcc) : (config & 3) == 2 ? hsi_hz(rcc) : 0;
    return rcc[RCC_CR] & PLL_ON ? input * n / m : 0;
}

static uint32_t pll_hz(const uint32_t *rcc, unsigned output) {
    uint32_t bits = rcc[RCC_PLLCFGR] >> output;
    return bits & 1 ? (uint32_t)(vco_hz(rcc) / (2 + (bits & 6))) : 0;
}

static uint32_t source_hz(const uint32_t *rcc, enum source source) {
    switch (source) {
    case FROM_MSI: return msi_hz(rcc);
    case FROM_HSI: return hsi_hz(rcc);
    case FROM_PLL: return pll_hz(rcc, PLL_R);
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

uint32_t rng_hz(const struct board *b) {
    const uint32_t *rcc = b->devices.rcc;
    switch (rcc[RCC_CCIPR] >> 26 & 3) {
    case 0: return rcc[RCC_CRRCR] & 1 ? HSI48_HZ : 0;
    case 2: return pll_hz(rcc, PLL_Q);
    case 3: return msi_hz(rcc);
    default: return 0;
    }
}

uint32_t uart_hz(const struct board *b) {
    const uint32_t *rcc = b->devices.rcc;
    switch (rcc[RCC_CCIPR] >> UART_SOURCE_SHIFT & 3) {
    case 0: return core_hz(b) / apb_divider(rcc[RCC_CFGR] >> 8 & 7);
    case 1: return source_hz(rcc, system_source(rcc));
    case 2: return hsi_hz(rcc);
    default: return 0;
    }
}

static void settle(uint32_t *rcc) {
    static const uint32_t switches[] = {MSI_ON, HSI_ON, 0, PLL_ON};
    rcc[RCC_CR] |= switches[system_source(rcc)]; /* the clock in use cannot be stopped */
    rcc[RCC_CR] &= ~(MSI_READY | HSI_READY | HSE_READY | PLL_READY);
    rcc[RCC_CR] |= (msi_hz(rcc) ? MSI_READY : 0) | (hsi_hz(rcc) ? HSI_READY : 0) |
                   (vco_hz(rcc) ? PLL_READY : 0);
    for (unsigned word = RCC_BDCR; word <= RCC_CRRCR; word++) { /* LSE, LSI and HSI48 */
        rcc[word] = (rcc[word] & ~2u) | (rcc[word] & 1) << 1;
    }
    if (source_hz(rcc, rcc[RCC_CFGR] & 3)) {
        rcc[RCC_CFGR] = (rcc[RCC_CFGR] & ~12u) | (rcc[RCC_CFGR] & 3) << 2;
    }
}

bool rcc_device(struct board *b, struct access *a) {
    const uint32_t outputs = 1 << 16 | 1 << PLL_Q | 1 << PLL_R;
    uint32_t *rcc = b->devices.rcc, word = a->offset / 4;
    if (word >= (HAS_HSI48 ? RCC_WORDS : RCC_CRRCR) ||
        (word == RCC_CR && a->write && a->value & AUDIO_PLLS_ON)) {
        return false;
    }
    bool locked = word == RCC_PLLCFGR && rcc[RCC_CR] & PLL_ON;
    plain_register(a, &rcc[word], locked ? outputs : word == RCC_CFGR ? ~12u : UINT32_MAX);
    settle(rcc);
    check_speed(b, a);
    return true;
}

bool pwr_device(struct board *b, struct access *a) {
    uint32_t *pwr = b->devices.pwr;
    switch (a->offset / 4) {
    case PWR_CR1: return plain_register(a, &pwr[PWR_CR1], 0x4717);
    case PWR_CR2: return plain_register(a, &pwr[PWR_CR2], 0x6FF);
    case PWR_CR5: return HAS_BOOST_MODE && plain_register(a, &pwr[PWR_CR5], 0x100);
    case PWR_SR2: return constant_register(a, 0); /* the regulator is ready */
    default: return false;
    }
}
