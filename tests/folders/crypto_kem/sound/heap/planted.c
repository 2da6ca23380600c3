#include "api.h"

#include <stdlib.h>

void *volatile block;

int planted(uint8_t *ct, uint8_t *ss, uint8_t *pk) {
    (void)ct, (void)ss, (void)pk;
    free(block = malloc(20000));
    return !block;
}
