#include "api.h"

volatile uint32_t sink, modulus = 3329;

int planted(uint8_t *ct, uint8_t *ss, uint8_t *pk) {
    (void)ct, (void)pk;
    sink = ss[0] / modulus;
    return 0;
}
