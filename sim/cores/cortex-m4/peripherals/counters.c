/* SysTick and the DWT's cycle counter. Both are worked out from the cycle count on demand. */
#include "../board.h"

enum { ENABLE = 1, INTERRUPT = 2, CORE_CLOCK = 4, COUNT_FLAG = 1 << 16, TRACE_ENABLE = 1 << 24 };

uint64_t update_systick(struct board *b) {
    struct peripherals *p = &b->peripherals;
    if (!(p->systick.control & ENABLE)) {
        p->systick.since = b->cycles;
        return NEVER;
    }
    uint64_t divider = p->systick.control & CORE_CLOCK ? 1 : 8, period = p->systick.reload + 1;
    uint64_t ticks = (b->cycles - p->systick.since) / divider;
    uint64_t to_zero = p->systick.value ? p->systick.value : period;
    p->systick.since += ticks * divider;
    if (!p->systick.value && !p->systick.reload) {
        return NEVER;
    }
    if (ticks >= to_zero) {
        p->systick.control |= COUNT_FLAG;
        b->exceptions.pending[SYSTICK] |= (p->systick.control & INTERRUPT) != 0;
        b->attention = true;
        p->systick.value = (uint32_t)((period - (ticks - to_zero) % period) % period);
    } else if (ticks) {
        p->systick.value = (uint32_t)(to_zero - ticks);
    }
    to_zero = p->systick.value ? p->systick.value : period;
    return p->systick.control & INTERRUPT ? p->systick.since + to_zero * divider : NEVER;
}

bool systick_device(struct board *b, struct access *a) {
    struct peripherals *p = &b->peripherals;
    update_systick(b);
    switch (a->offset) {
    case 0:
        plain_register(a, &p->systick.control, ENABLE | INTERRUPT | CORE_CLOCK);
        p->systick.control &= a->write ? UINT32_MAX : ~(uint32_t)COUNT_FLAG;
        return true;
    case 4: return plain_register(a, &p->systick.reload, 0xFFFFFF);
    case 8:
        if (a->write) {
            p->systick.value = 0;
            p->systick.since = b->cycles;
            p->systick.control &= ~COUNT_FLAG;
        }
        a->value = p->systick.value;
        return true;
    default: return constant_register(a, SYSTICK_CALIBRATION);
    }
}

void update_cycle_counter(struct board *b) {
    struct peripherals *p = &b->peripherals;
    if (p->dwt.demcr & TRACE_ENABLE && p->dwt.control & ENABLE) {
        p->dwt.count += (uint32_t)(b->cycles - p->dwt.since);
    }
    p->dwt.since = b->cycles;
}

bool dwt_device(struct board *b, struct access *a) {
    struct peripherals *p = &b->peripherals;
    uint32_t writable = p->dwt.demcr & TRACE_ENABLE ? UINT32_MAX : 0, no_lock = 0;
    update_cycle_counter(b);
    switch (a->offset) {
    case 0: return plain_register(a, &p->dwt.control, writable & 0x007F1FFF);
    case 4: return plain_register(a, &p->dwt.count, writable);
    case 0xFB0: /* code for the Cortex-M7 unlocks the DWT; the M4 has no lock */
    case 0xFB4: return plain_register(a, &no_lock, 0);
    default: return false;
    }
}
