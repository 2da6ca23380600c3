#include "api.h"

int planted(uint8_t *ct, uint8_t *ss, uint8_t *pk) {
    (void)ct, (void)ss, (void)pk;
    for (volatile int k = 0; k < 2000000; k++) {
    }
    return 0;
}
