/* Everything that an exchange makes, from a generator that gives every platform the same bytes.
 * A case, if there is one, is the generator's seed. */
#include "../../randombytes.h"
#include "../harness.h"

int randombytes(uint8_t *out, size_t size) {
    return surf_random(out, size);
}

static __attribute__((noinline)) void seed_generator(void) {
    uint8_t seed[128];
    struct job_case given = harness_case(0);
    job_read(seed, given.offset, given.offset ? sizeof seed : 0);
    surf_restart(given.offset ? seed : NULL);
}

int main(void) {
    uint32_t rounds = report_start(CLOCK_FAST, scheme_vector_rounds);
    harness_shows = SHOW_BARE;
    seed_generator();
    for (uint32_t round = 0; round < rounds; round++) {
        scheme_test_vector(round);
        report_round(false);
    }
    report_end();
}
