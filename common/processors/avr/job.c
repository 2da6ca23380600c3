/* The job lies at the end of flash, which may be beyond the reach of a pointer. */
#include "../../harness/harness.h"

#include <avr/pgmspace.h>

/* What an image that was flashed as make left it runs with. */
__attribute__((section(".job"), used)) const struct job harness_job_in_flash = {0};

void job_read(void *out, uint32_t offset, size_t size) {
    memcpy_PF(out, pgm_get_far_address(harness_job_in_flash) + offset, size);
}

const struct job *harness_job(void) {
    static struct job job;
    static bool is_read;
    if (!is_read) {
        job_read(&job, 0, sizeof job);
        if (job.flags == UINT32_MAX) { /* erased: simavr loads only an ELF's .text and .data */
            job = (struct job){0};
        }
        is_read = true;
    }
    return &job;
}
