#include "api.h"

const uint8_t huge[1100000] = {1};

int planted(uint8_t *ct, uint8_t *ss, uint8_t *pk) {
    (void)ss, (void)pk;

    return huge[1 + ct[0]];
}
