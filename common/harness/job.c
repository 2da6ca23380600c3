/* The cases that follow a job's settings. */
#include "harness.h"

#include <string.h>

bool job_says(uint32_t flags) {
    return harness_job()->flags & flags;
}

static const uint8_t *entry(uint32_t k, size_t *size) {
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

const uint8_t *harness_case(uint32_t k, size_t *size) {
    return entry(job_says(JOB_STORED_KEY) ? k + 2 : k, size);
}

const uint8_t *harness_stored_key(uint32_t k, size_t *size) {
    return entry(k, size);
}
