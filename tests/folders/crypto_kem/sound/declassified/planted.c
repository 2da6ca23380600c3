#include "api.h"

#include "crypto_declassify.h"

volatile uint32_t sink;

int planted(uint8_t *ct, uint8_t *ss, uint8_t *pk) {
    (void)ss, (void)pk;
    crypto_declassify(ct, 1);
    for (unsigned k = ct[0]; k; k--) {
        sink = k;
    }
    return 0;
}
