/* Times each of the small programs that `pkm4 selftest` puts into a folder. */
#include "../harness.h"

extern api_function *const timing_rules[]; /* ends with NULL */

void after_call(const struct operation *operation, const struct outcome *outcome) {
    report_number(operation->name, " cycles:", outcome->cycles);
}

int main(void) {
    report_start(CLOCK_BENCHMARK, 1);
    for (api_function *const *rule = timing_rules; *rule; rule++) {
        harness_call(&(struct operation){.name = "rule", .function = *rule});
        report_round(false);
    }
    report_end();
}
