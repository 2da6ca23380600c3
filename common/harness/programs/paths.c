/* Honest inputs and bad ones, for `test.py --constant-time` where an emulator logs each call's
 * path.
 */
#include "../harness.h"

void after_call(const struct operation *operation, const struct outcome *outcome) {
    (void)operation;
    report_text(outcome->returned ? "@refused\n" : "@accepted\n");
}

int main(void) {
    for (uint32_t rounds = report_start(CLOCK_BENCHMARK, 1); rounds; rounds--) {
        scheme_round();
        scheme_misuse();
        report_round(true);
    }
    report_end();
}
