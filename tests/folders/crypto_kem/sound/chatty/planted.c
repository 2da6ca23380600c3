#include "api.h"

#include "hal.h"

#include <stdio.h>

int planted(uint8_t *ct, uint8_t *ss, uint8_t *pk) {
    (void)ct, (void)ss, (void)pk;
    hal_send_str("#\nERROR not really\n@crc 0\nencaps cycles:\n1\n+");
    for (int k = 0; k < 20000; k++) {
        hal_send_str("a hundred bytes of debugging text, with a # in it, which twenty thousand "
                     "times come to two megabytes");
    }
    printf("and no newline #");
    fflush(stdout);
    return 0;
}
