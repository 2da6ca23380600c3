/* The rounds that decide whether a folder is correct. */
#include "harness.h"

/* A shorter output may repeat by chance. */
enum { REMEMBERED = 32, SHORTEST_RANDOM = 8 };

static uint64_t fingerprint(const struct buffer *buffer, unsigned position) {
    uint64_t sum = 0xCBF29CE484222325 + position;
    for (size_t k = 0; k < buffer->size; k++) {
        sum = (sum ^ buffer->bytes[k]) * 0x100000001B3; /* FNV-1a */
    }
    return sum;
}

void require_new_outputs(const struct operation *operation, const struct outcome *outcome) {
    static uint64_t earlier[REMEMBERED];
    static unsigned count;
    for (unsigned k = 0; k < 2 && operation->is_random && outcome->returned == 0; k++) {
        const struct buffer *output = operation->outputs[k];
        uint64_t sum = fingerprint(output, 2 * k + operation->makes_key);
        for (unsigned n = 0; n < REMEMBERED && output->size >= SHORTEST_RANDOM; n++) {
            if (earlier[n] == sum) {
                report_error(operation->name, " gave the same ");
                report_text(output->name);
                report_text(" twice: it does not depend on randombytes\n");
                report_end();
            }
        }
        earlier[count++ % REMEMBERED] = sum;
    }
}

/* A real chip keeps its static memory from call to call, and its peer may have just been reset.
 * This also gives even a single round two key pairs to compare. */
static void round_on_one_chip(void) {
    bool refreshes = harness_refreshes;
    harness_refreshes_once = true;
    scheme_round();
    harness_refreshes = refreshes;
    require(!refreshes || scheme_repeat(),
            "a result depends on what earlier calls left in static memory");
}

void strict_rounds(enum clock_mode clock, bool with_interrupts) {
    uint32_t rounds = report_start(clock, scheme_test_rounds);
    if (!with_interrupts) {
        interrupts_off();
    }
    harness_refreshes = !job_says(JOB_KEEPS_STATE);
    for (uint32_t round = 0; round < rounds; round++) {
        scheme_round();
        scheme_report_success();
        scheme_misuse();
        scheme_scrutinise(round);
        if (round == 0) {
            round_on_one_chip();
        }
        report_round(true);
    }
    report_end();
}
