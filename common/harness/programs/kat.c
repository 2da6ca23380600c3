/* Records of a NIST known-answer file. Each case is a seed and then any message; with no cases,
 * they are those that NIST's own generator draws. */
#include "../../randombytes.h"
#include "../harness.h"

enum { SEED_BYTES = 48, LONGEST_MESSAGE = 3300 };

static struct drbg record_generator;

int randombytes(uint8_t *out, size_t size) {
    drbg_draw(&record_generator, out, size);
    return 0;
}

static const uint8_t *official_case(uint32_t record, size_t *size) {
    static struct drbg generator;
    static uint8_t bytes[SEED_BYTES + LONGEST_MESSAGE];
    if (record == 0) {
        for (unsigned k = 0; k < SEED_BYTES; k++) {
            bytes[k] = (uint8_t)k;
        }
        drbg_start(&generator, bytes);
    }
    size_t message = scheme_known_answer_message_bytes(record);
    drbg_draw(&generator, bytes, SEED_BYTES);
    if (message) {
        drbg_draw(&generator, bytes + SEED_BYTES, message);
    }
    *size = SEED_BYTES + message;
    return bytes;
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
        size_t size;
        const uint8_t *given = harness_case(record, &size);
        given = given ? given : official_case(record, &size);
        report_hex("seed", given, SEED_BYTES);
        drbg_start(&record_generator, given);
        scheme_known_answer(given + SEED_BYTES, size - SEED_BYTES);
        report_round(true);
    }
    report_end();
}
