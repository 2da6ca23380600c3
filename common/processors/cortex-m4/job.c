/* The job lies at the end of flash. */
#include "../../harness/harness.h"

#include <string.h>

/* What an image that was flashed as make left it runs with. */
__attribute__((section(".job"), used)) const struct job harness_job_in_flash = {0};

const struct job *harness_job(void) {
    const struct job *job = &harness_job_in_flash;
    __asm__("" : "+r"(job)); /* the compiler must not assume the zeros above */
    return job;
}

void job_read(void *out, uint32_t offset, size_t size) {
    memcpy(out, (const uint8_t *)harness_job() + offset, size);
}
