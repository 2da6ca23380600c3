/* Honest exchanges, and inputs that must not give the same secret or be accepted. */
#include "../harness.h"

int main(void) {
    for (uint32_t rounds = report_start(CLOCK_FAST, scheme_test_rounds); rounds; rounds--) {
        scheme_round();
        scheme_report_success();
        scheme_misuse();
        report_round(true);
    }
    report_end();
}
