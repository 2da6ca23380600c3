#include "api.h"

void missing_function(void);

int planted(uint8_t *ct, uint8_t *ss, uint8_t *pk) {
    (void)ct, (void)ss, (void)pk;
    missing_function();
    return 0;
}
