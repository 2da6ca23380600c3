/* The cases that follow a job's settings. */
#include "harness.h"

bool job_says(uint32_t flags) {
    return harness_job()->flags & flags;
}

static struct job_case entry(uint32_t k) {
    uint32_t next = sizeof(struct job), count = harness_job()->case_count;
    for (uint32_t at = 0; at < count; at++) {
        uint32_t length;
        job_read(&length, next, sizeof length);
        next += sizeof length;
        if (at == k) {
            return (struct job_case){next, (size_t)length == length ? (size_t)length : SIZE_MAX};
        }
        next += length;
    }
    return (struct job_case){0, 0};
}

struct job_case harness_case(uint32_t k) {
    return entry(job_says(JOB_STORED_KEY) ? k + 2 : k);
}

struct job_case harness_stored_key(uint32_t k) {
    return entry(k);
}
