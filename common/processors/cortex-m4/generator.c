/* For a board that has no random number generator. No product would use this one, so its time is
 * taken out of the counts, and out of a profile from one label to the other. */
#include "../../hal/seeded.h"
#include "processor.h"

#define READ_COUNTER(label, count) \
    __asm__ volatile(label ": ldr %0, [%1]" : "=r"(count) : "r"(&DWT_CYCCNT) : "memory")

int generator_draw(uint8_t *out, size_t size) {
    uint32_t start, end;
    READ_COUNTER("harness_clock_pause", start);
    seeded_random(out, size);
    READ_COUNTER("harness_clock_resume", end);
    generator_use.cycles += end - start;
    generator_use.bytes += size;
    return 0;
}
