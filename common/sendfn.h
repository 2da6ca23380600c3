/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Labelled numbers in pqm4's serial protocol: a line with the label, then one with the number. */
#ifndef SENDFN_H
#define SENDFN_H

#include "hal.h"

static inline void send_unsignedll(const char *label, unsigned long long value) {
    char digits[21], *first = digits + sizeof digits;
    *--first = 0;
    do {
        *--first = (char)('0' + value % 10);
    } while (value /= 10);
    hal_send_str(label);
    hal_send_str(first);
}

static inline void send_unsigned(const char *label, unsigned value) {
    send_unsignedll(label, value);
}

#endif
