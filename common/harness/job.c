/* The cases that follow a job's settings. */
#include "harness.h"

#include <string.h>

const uint8_t *harness_case(uint32_t k, size_t *size) {
    const uint8_t *next = (const uint8_t *)(harness_job() + 1);
    for (uint32_t at = 0; at < harness_job()->case_count; at++) {
        uint32_t length;
        memcpy(&length, next, sizeof length);
        next += sizeof length;
        if (at == k) {
            *size = length;
            return next;
        }
        next += length;
    }
    return NULL;
}
