#include "api.h"

volatile uint32_t sink;

static unsigned count_down(unsigned from) {
    unsigned steps = 0;
    for (volatile unsigned k = from; k; k--) {
        steps++;
    }
    return steps;
}

int planted(uint8_t *ct, uint8_t *ss, uint8_t *pk) {
    (void)ct, (void)pk;
    if (count_down(ss[0]) == 3) {
        sink = 1;
    }
    return 0;
}
