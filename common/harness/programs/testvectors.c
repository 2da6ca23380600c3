/* Everything that an exchange makes, from a generator that gives every platform the same bytes.
 * A case, if there is one, is the generator's seed. */
#include "../../randombytes.h"
#include "../harness.h"

int randombytes(uint8_t *out, size_t size) {
    return surf_random(out, size);
}

int main(void) {
    size_t size;
    uint32_t rounds = report_start(CLOCK_FAST, scheme_vector_rounds);
    harness_shows = SHOW_BARE;
    surf_restart(harness_case(0, &size));
    for (uint32_t round = 0; round < rounds; round++) {
        scheme_test_vector(round);
        report_round(false);
    }
    report_end();
}
