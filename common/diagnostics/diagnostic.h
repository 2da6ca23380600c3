/* The lines of pqm4's aestest and keccaktest: a verdict and some cycle counts, between markers. */
#ifndef PKM4_DIAGNOSTIC_H
#define PKM4_DIAGNOSTIC_H

#include "../hal/board.h"
#include "../sendfn.h"

#include <string.h>

#define TIME(label, call)                                   \
    do {                                                    \
        uint64_t start = hal_get_time();                    \
        call;                                               \
        send_unsignedll(label ":", hal_get_time() - start); \
    } while (0)

static bool has_failed;

static void begin(void) {
    hal_setup(CLOCK);
    hal_send_str("===");
}

static void expect(const char *name, const uint8_t *bytes, const char *hex) {
    bool is_same = true;
    for (size_t k = 0; hex[k]; k++) {
        is_same &= hex[k] == "0123456789abcdef"[bytes[k / 2] >> (k % 2 ? 0 : 4) & 15];
    }
    if (!is_same) {
        serial_put("ERROR wrong output of ");
        hal_send_str(name);
        has_failed = true;
    }
}

static void end(void) {
    hal_send_str(has_failed ? "ERR" : "ALL GOOD!");
    hal_send_str("###");
}

#endif
