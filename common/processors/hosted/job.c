/* The job is a file, named by PKM4_JOB. */
#include "../../harness/harness.h"

#include <stdio.h>
#include <string.h>

const struct job *harness_job(void) {
    static uint32_t words[1 << 20];
    static bool loaded;
    if (!loaded && getenv("PKM4_JOB")) {
        FILE *file = fopen(getenv("PKM4_JOB"), "rb");
        if (!file || !fread(words, 1, sizeof words, file) || fclose(file)) {
            serial_fatal("PKM4_JOB cannot be read");
        }
    }
    loaded = true;
    return (const struct job *)words;
}

void job_read(void *out, uint32_t offset, size_t size) {
    memcpy(out, (const uint8_t *)harness_job() + offset, size);
}
