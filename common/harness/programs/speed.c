/* Cycles of each operation. Built with PROFILE_HASHING, it is the hashing program. */
#include "../harness.h"

#ifdef PROFILE_HASHING
unsigned long long hash_cycles; /* the symmetric functions add to it, and so may a folder */

void before_call(const struct operation *operation) {
    (void)operation;
    hash_cycles = 0;
}
#endif

void after_call(const struct operation *operation, const struct outcome *outcome) {
    if (!operation->unmeasured) {
        report_number(operation->name, " cycles:", outcome->cycles);
        if (outcome->drawn) {
            report_number(operation->name, " drew:", outcome->drawn);
        }
#ifdef PROFILE_HASHING
        report_number(operation->name, " hash cycles:", hash_cycles);
#endif
    }
}

int main(void) {
    harness_counts_cycles = true;
    for (uint32_t rounds = report_start(CLOCK_BENCHMARK, MUPQ_ITERATIONS); rounds; rounds--) {
        scheme_round();
        scheme_report_success();
        report_round(true);
    }
    report_end();
}
