/* The deepest that each operation writes on the stack, and the heap that all of them take. */
#include "../harness.h"

void after_call(const struct operation *operation, const struct outcome *outcome) {
    if (!operation->unmeasured) {
        report_number(operation->name, " stack usage:", outcome->stack);
    }
    if (!operation->unmeasured && job_says(JOB_SUPERVISED)) {
        report_number(operation->name, " stack wiped:", outcome->wiped);
    }
}

int main(void) {
    harness_measures_stack = true;
    for (uint32_t rounds = report_start(CLOCK_FAST, 1); rounds; rounds--) {
        scheme_round();
        report_number("", "heap usage:", memory_heap_bytes());
        scheme_report_success();
        report_round(false);
    }
    report_end();
}
