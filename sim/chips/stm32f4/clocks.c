/* RCC and PWR. Oscillators and the PLL are ready as soon as they are on. */
#include "board.h"
#include "rcc.h"

enum { HSI_HZ = 16000000 };
enum { HSI_ON = 1, HSE_ON = 1 << 16, PLL_ON = 1 << 24, I2S_PLL_ON = 1 << 26 };

static uint64_t vco_hz(const uint32_t *rcc) {
    uint32_t config = rcc[RCC_PLLCFGR], m = config & 63, n = config >> 6 & 511;
    bool from_crystal = config >> 22 & 1;
    if (!(rcc[RCC_CR] & PLL_ON) || !(rcc[RCC_CR] & (from_crystal ? HSE_ON : HSI_ON)) || m < 2) {
        return 0;
    }
    return (uint64_t)(from_crystal ? HSE_HZ : HSI_HZ) * n / m;
}

uint32_t core_hz(const struct board *b) {
    const uint32_t *rcc = b->devices.rcc;
    unsigned source = rcc[RCC_CFGR] >> 2 & 3, ahb = rcc[RCC_CFGR] >> 4 & 15;
    uint64_t hz = source == 0   ? HSI_HZ
                  : source == 1 ? HSE_HZ
                                : vco_hz(rcc) / (2 + 2 * (rcc[RCC_PLLCFGR] >> 16 & 3));
    return (uint32_t)(hz >> ahb_shift(ahb));
}

uint32_t uart_hz(const struct board *b) {
    return core_hz(b) / apb_divider(b->devices.rcc[RCC_CFGR] >> (UART_BUS == 1 ? 10 : 13) & 7);
}

uint32_t rng_hz(const struct board *b) {
    unsigned q = b->devices.rcc[RCC_PLLCFGR] >> 24 & 15;
    return q < 2 ? 0 : (uint32_t)(vco_hz(b->devices.rcc) / q);
}

void chip_check_bank_clock(struct board *b, uint32_t address) {
    if (!(b->devices.rcc[RCC_AHB1ENR] >> 20 & 1)) {
        stop_at(b, SIM_REFUSED, "CCM is used without its clock", address);
    }
}

bool rcc_device(struct board *b, struct access *a) {
    uint32_t *rcc = b->devices.rcc, word = a->offset / 4;
    if (word >= RCC_END) {
        return false;
    }
    const uint32_t oscillators = HSI_ON | HSE_ON | PLL_ON | I2S_PLL_ON;
    const uint32_t switches[] = {HSI_ON, HSE_ON, PLL_ON, 0};
    bool locked = word == RCC_PLLCFGR && rcc[RCC_CR] & PLL_ON;
    plain_register(a, &rcc[word], locked ? 0 : word == RCC_CFGR ? ~12u : UINT32_MAX);

    /* Each ready bit lies just above its switch. The clock in use cannot be stopped. */
    rcc[RCC_CR] |= switches[rcc[RCC_CFGR] >> 2 & 3];
    uint32_t running = rcc[RCC_CR] & oscillators & (vco_hz(rcc) ? UINT32_MAX : ~(uint32_t)PLL_ON);
    rcc[RCC_CR] = (rcc[RCC_CR] & ~(oscillators << 1)) | running << 1;
    rcc[RCC_CSR] = (rcc[RCC_CSR] & ~2u) | (rcc[RCC_CSR] & 1) << 1;
    if (running & switches[rcc[RCC_CFGR] & 3]) {
        rcc[RCC_CFGR] = (rcc[RCC_CFGR] & ~12u) | (rcc[RCC_CFGR] & 3) << 2;
    }
    check_speed(b, a);
    return true;
}

bool pwr_device(struct board *b, struct access *a) {
    if (a->offset == 4) {
        a->value = 1 << 14; /* the regulator is ready */
        return true;
    }
    return a->offset == 0 && plain_register(a, &b->devices.pwr[0], 0x43F3);
}
