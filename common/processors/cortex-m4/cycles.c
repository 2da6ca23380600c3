/* A 64-bit cycle count: the DWT's 32 bits, with SysTick to make sure that no wrap is missed. */
#include "processor.h"

#define DEMCR REGISTER(0xE000EDFC)
#define DWT_CONTROL REGISTER(0xE0001000)
#define SYSTICK_CONTROL REGISTER(0xE000E010)
#define SYSTICK_RELOAD REGISTER(0xE000E014)
#define SYSTICK_VALUE REGISTER(0xE000E018)

static uint64_t time;
struct generator_use generator_use;

void cycles_start(void) {
    DEMCR = 1 << 24; /* and no vector catch, which a flasher may have left to halt on a fault */
    DWT_CYCCNT = 0;
    DWT_CONTROL |= 1;
    SYSTICK_RELOAD = 0xFFFFFF;
    SYSTICK_VALUE = 0;
    SYSTICK_CONTROL = 3; /* an interrupt every 2^24 ticks of an eighth of the core clock */
}

uint64_t hal_get_time(void) {
    uint32_t masked;
    __asm__ volatile("mrs %0, primask\n cpsid i" : "=r"(masked)::"memory");
    uint64_t now = time += DWT_CYCCNT - (uint32_t)time;
    __asm__ volatile("msr primask, %0" ::"r"(masked) : "memory");
    return now;
}

void cycles_postpone_interrupt(void) {
    SYSTICK_VALUE = 0;
}

bool cycles_are_counted(void) {
    return SYSTICK_CONTROL & 1;
}

bool cycles_agree_with_systick(uint64_t cycles) {
    enum { SLACK = 24 }; /* ticks, for the instructions between the two counters' readings */
    return (((uint32_t)(cycles / 8) + SYSTICK_VALUE + SLACK) & 0xFFFFFF) <= 2 * SLACK;
}

void cycles_interrupt(void) {
    hal_get_time();
}
