/* The clocks of both of the Discovery's HALs, so that they run at the same speed. */
#ifndef PKM4_CLOCK_PLAN_H
#define PKM4_CLOCK_PLAN_H

#include "../../processors/cortex-m4/stm32.h"

/* From the 8 MHz crystal, divided by M = 8. Q gives the RNG 48 MHz in both. */
struct clock_plan {
    uint32_t n, p, q, apb1, apb2, wait_states, hz, apb1_divider;
};

static inline struct clock_plan clock_plan(enum clock_mode clock) {
    enum { UNDIVIDED = 0, HALF = 4, QUARTER = 5 }; /* codes of the bus prescalers */
    return clock == CLOCK_FAST ? (struct clock_plan){336, 2, 7, QUARTER, HALF, 5, 168000000, 4}
                               : (struct clock_plan){192, 8, 4, HALF, UNDIVIDED, 0, 24000000, 2};
}

#endif
