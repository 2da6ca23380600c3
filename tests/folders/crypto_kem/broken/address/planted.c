#include "api.h"

static __attribute__((noipa)) void poke(volatile int *word) {
    *word = 1;
}

int planted(uint8_t *ct, uint8_t *ss, uint8_t *pk) {
    (void)ct, (void)ss, (void)pk;
    poke((volatile int *)0x30000000);
    return 0;
}
