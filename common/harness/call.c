/* One API call, with every check that does not depend on the platform. */
#include "harness.h"

bool harness_measures_stack;

__attribute__((weak)) void before_call(const struct operation *operation) {
    (void)operation;
}

__attribute__((weak)) void after_call(const struct operation *operation,
                                      const struct outcome *outcome) {
    (void)operation, (void)outcome;
}

int harness_call(const struct operation *operation) {
    report_operation(operation);
    buffers_prepare(operation);
    before_call(operation);
    struct outcome outcome = platform_call(operation);
    after_call(operation, &outcome);
    buffers_check(operation);
    if (outcome.returned != 0 && !operation->may_refuse) {
        report_error(operation->name, " returned ");
        report_decimal(outcome.returned);
        report_text("\n");
        report_end();
    }
    return outcome.returned;
}
