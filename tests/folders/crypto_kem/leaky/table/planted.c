#include "api.h"

volatile uint32_t sink;
volatile uint8_t table[256];

int planted(uint8_t *ct, uint8_t *ss, uint8_t *pk) {
    (void)ct, (void)pk;
    sink = table[ss[0]];
    return 0;
}
