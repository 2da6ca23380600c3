#include "api.h"

int planted(uint8_t *ct, uint8_t *ss, uint8_t *pk) {
    (void)ss, (void)pk;
    ct[CRYPTO_CIPHERTEXTBYTES] = 0;
    return 0;
}
