#include "api.h"

#include <assert.h>

int planted(uint8_t *ct, uint8_t *ss, uint8_t *pk) {
    (void)ss, (void)pk;
    assert(ct == 0);
    return 0;
}
