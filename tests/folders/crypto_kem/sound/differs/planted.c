#include "api.h"

static int calls;

int planted(uint8_t *ct, uint8_t *ss, uint8_t *pk) {
    (void)ss, (void)pk;
    ct[CRYPTO_CIPHERTEXTBYTES - 1] ^= ++calls == 5;
    return 0;
}
