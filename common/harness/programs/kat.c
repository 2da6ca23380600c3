/* Records of a NIST known-answer file. Each case is a seed and then any message; with no cases,
 * they are those that NIST's own generator draws. */
#include "../../randombytes.h"
#include "../harness.h"

enum { SEED_BYTES = 48 };

static struct drbg record_generator;

int randombytes(uint8_t *out, size_t size) {
    drbg_draw(&record_generator, out, size);
    return 0;
}

/* Writes the record's seed, and any message. */
static void take_case(uint32_t record, uint8_t seed[SEED_BYTES]) {
    static struct drbg official;
    size_t size;
    struct job_case given = harness_case(record);
    if (given.offset) {
        job_read(seed, given.offset, SEED_BYTES);
        size = given.size - SEED_BYTES;
        job_read(scheme_known_answer_message(size), given.offset + SEED_BYTES, size);
        return;
    }
    if (record == 0) {
        for (unsigned k = 0; k < SEED_BYTES; k++) {
            seed[k] = (uint8_t)k;
        }
        drbg_start(&official, seed);
    }
    drbg_draw(&official, seed, SEED_BYTES);
    if ((size = scheme_known_answer_message_bytes(record))) {
        drbg_draw(&official, scheme_known_answer_message(size), size);
    }
}

void after_call(const struct operation *operation, const struct outcome *outcome) {
    if (!operation->unmeasured) {
        report_number(operation->name, " cycles:", outcome->cycles);
    }
}

int main(void) {
    uint32_t records = report_start(CLOCK_FAST, 1);
    harness_shows = SHOW_LABELLED;
    for (uint32_t record = 0; record < records; record++) {
        uint8_t seed[SEED_BYTES];
        take_case(record, seed);
        report_hex("seed", seed, SEED_BYTES);
        drbg_start(&record_generator, seed);
        scheme_known_answer();
        report_round(true);
    }
    report_end();
}
