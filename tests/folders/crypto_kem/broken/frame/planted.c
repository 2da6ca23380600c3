#include "api.h"

int planted(uint8_t *ct, uint8_t *ss, uint8_t *pk) {
    (void)ct, (void)ss, (void)pk;
    volatile uint8_t frame[900 << 10];
    frame[0] = 0;
    return frame[0];
}
