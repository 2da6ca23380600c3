#include "api.h"

static __attribute__((noipa)) int deeper(int depth) {
    volatile int frame[50] = {depth};
    return depth < 0 ? 0 : deeper(depth + 1) + frame[0];
}

int planted(uint8_t *ct, uint8_t *ss, uint8_t *pk) {
    (void)ct, (void)ss, (void)pk;

    return deeper(0);
}
