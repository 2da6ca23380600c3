#include "api.h"

volatile uint8_t huge[200000];

int planted(uint8_t *ct, uint8_t *ss, uint8_t *pk) {
    (void)ss, (void)pk;
    huge[ct[0]] = 0;
    return 0;
}
