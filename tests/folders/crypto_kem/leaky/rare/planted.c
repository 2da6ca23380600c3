#include "api.h"

volatile uint32_t sink;

int planted(uint8_t *ct, uint8_t *ss, uint8_t *pk) {
    (void)ct, (void)pk;
    uint32_t word;
    __builtin_memcpy(&word, ss, 4);
    if (word == 0x12345678) {
        sink = 1;
    }
    return 0;
}
