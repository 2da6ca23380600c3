#include "api.h"

int planted(uint8_t *ct, uint8_t *ss, uint8_t *pk) {
    (void)ct, (void)ss, (void)pk;
    missing_variable = 1;
    return 0;
}
