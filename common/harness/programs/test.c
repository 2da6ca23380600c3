/* Honest exchanges, and inputs that must not give the same secret or be accepted. */
#include "../harness.h"

void after_call(const struct operation *operation, const struct outcome *outcome) {
    require_new_outputs(operation, outcome);
}

int main(void) {
    strict_rounds(CLOCK_FAST, true);
}
