#include "api.h"

volatile uint32_t sink;

int planted(uint8_t *ct, uint8_t *ss, uint8_t *pk) {
    (void)ss, (void)pk;
    for (unsigned k = 0; k < 8 * CRYPTO_CIPHERTEXTBYTES; k++) {
        for (sink = ct[k / 8] >> k % 8 & 1; sink;) {
            sink = 0;
        }
    }
    return 0;
}
