#include "api.h"

#include "hal.h"

int planted(uint8_t *ct, uint8_t *ss, uint8_t *pk) {
    (void)ct, (void)ss, (void)pk;
    for (;;) {
        hal_send_str("still here #");
    }
    return 0;
}
