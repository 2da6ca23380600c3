#include "sike_wipe.h"

#include <stdint.h>

#ifdef SIKE_WIPE_IN_C
SIKE_OWN_FRAME void sike_wipe_stack(size_t bytes) {
    size_t words = bytes / sizeof(uint32_t);
    uint32_t area[words];
    for (volatile uint32_t *word = area; word != area + words; word++) {
        *word = 0;
    }
}
#endif
