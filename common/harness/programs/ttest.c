/* Cycle counts for Welch's t-test: rounds with one fixed random stream alternate with rounds with
 * a fresh one. The time in randombytes is left out. */
#include "../../randombytes.h"
#include "../harness.h"

static bool fixed;
static uint32_t drawing; /* cycles */

/* One bit in eight of the fixed stream is set. An average secret would hide a leak of its weight,
 * and zeros alone would stall a rejection sampler. */
static void draw(uint8_t *out, size_t size) {
    for (; size--; out++) {
        uint8_t sparse[3], fresh;
        surf_random(sparse, sizeof sparse);
        board_random(&fresh, 1);
        *out = fixed ? sparse[0] & sparse[1] & sparse[2] : fresh;
    }
}

/* Out of line, so that what is left of its time is the same for every call. */
__attribute__((noinline)) int randombytes(uint8_t *out, size_t size) {
    uint64_t start = hal_get_time();
    draw(out, size);
    drawing += (uint32_t)(hal_get_time() - start);
    return 0;
}

void before_call(const struct operation *operation) {
    (void)operation;
    drawing = 0;
}

void after_call(const struct operation *operation, const struct outcome *outcome) {
    if (!operation->unmeasured && !operation->public_only) {
        report_number(operation->name,
                      fixed ? " fixed cycles:" : " random cycles:", outcome->cycles - drawing);
    }
}

int main(void) {
    harness_counts_cycles = true;
    for (uint32_t rounds = report_start(CLOCK_BENCHMARK, 100); rounds; rounds--) {
        for (unsigned pass = 0; pass < 2; pass++) {
            fixed = pass == 0;
            surf_restart(NULL);
            scheme_round();
        }
        report_round(true);
    }
    report_end();
}
