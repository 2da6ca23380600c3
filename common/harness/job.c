/* Where a run finds its settings and its cases. */
#include "harness.h"

#include <string.h>

#ifdef MUPQ
/* What an image that was flashed as make left it runs with. */
__attribute__((section(".job"), used)) const struct job harness_job_in_flash = {0};

const struct job *harness_job(void) {
    const struct job *job = &harness_job_in_flash;
    __asm__("" : "+r"(job)); /* the compiler must not assume the zeros above */
    return job;
}
#else
#include <stdio.h>

/* On the host it is a file, named by PKM4_JOB. */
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
#endif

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
