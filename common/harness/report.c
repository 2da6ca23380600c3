/* pqm4's serial protocol. When pkm4's drivers supervise the run, it also names each operation as
 * it starts, quotes what the folder prints, and closes each round with a CRC of its lines. */
#include "harness.h"

static uint32_t crc;

static bool supervised(void) {
    return job_says(JOB_SUPERVISED);
}

static void put(char c) {
    crc ^= (uint8_t)c;
    for (unsigned bit = 0; bit < 8; bit++) {
        crc = crc >> 1 ^ (0xEDB88320 & -(crc & 1));
    }
    board_put(c);
}

void report_text(const char *literal) {
    serial_end_quote();
    for (char c; (c = literal_at(literal)); literal++) {
        put(c);
    }
}

void report_decimal(int64_t number) {
    char digits[21], *first = digits + sizeof digits;
    uint64_t size = number < 0 ? -(uint64_t)number : (uint64_t)number;
    *--first = 0;
    do {
        *--first = (char)('0' + size % 10);
    } while (size /= 10);
    report_text(number < 0 ? "-" : "");
    while (*first) {
        put(*first++);
    }
}

void report_hex(const char *label, const uint8_t *bytes, size_t size) {
    const char *digits = "0123456789abcdef";
    report_text(label ? label : "");
    report_text(label ? " = " : "");
    for (; size--; bytes++) {
        put(literal_at(digits + (*bytes >> 4)));
        put(literal_at(digits + (*bytes & 15)));
    }
    put('\n');
}

void report_number(const char *operation, const char *label, uint64_t number) {
    report_text(operation);
    report_text(label);
    put('\n');
    report_decimal((int64_t)number);
    put('\n');
}

static void report_remark(const char *label, uint32_t number) {
    report_text(label);
    report_decimal(number);
    put('\n');
    crc = UINT32_MAX;
}

uint32_t report_start(enum clock_mode usual_clock, uint32_t usual_rounds) {
    const struct job *job = harness_job();
    enum clock_mode given = job->flags & JOB_CLOCK_FAST ? CLOCK_FAST : CLOCK_BENCHMARK;
    hal_setup(job->flags & JOB_CLOCK_GIVEN ? given : usual_clock);
    serial_quotes_lines = supervised();
    report_text(supervised() ? "\n\n" : ""); /* ends whatever noise the reset made */
    report_text("==========================\n");
    if (supervised()) {
        report_remark("@run ", job->serial_number);
        for (struct buffer *const *b = scheme_buffers; *b; b++) {
            report_number((*b)->name, " bytes:", (*b)->size);
        }
    }
    return job->rounds ? job->rounds : usual_rounds;
}

void report_operation(const struct operation *operation) {
    if (supervised()) {
        report_text("@start ");
        report_text(operation->name);
        report_text(operation->unmeasured ? " again\n" : "\n");
    }
}

void report_input(const char *text, size_t bytes) {
    if (supervised()) {
        report_text("@input ");
        report_text(text);
        report_decimal((int64_t)bytes);
        report_text(" bytes\n");
    }
}

void report_round(bool marked) {
    report_text(marked ? "+\n" : "");
    if (supervised()) {
        report_remark("@crc ", ~crc);
    }
}

void report_end(void) {
    report_text("#\n");
    board_halt();
}

void report_error(const char *operation, const char *text) {
    report_text("ERROR ");
    report_text(operation ? operation : "");
    report_text(text);
}

void require(bool condition, const char *failure) {
    if (!condition) {
        report_error(NULL, failure);
        put('\n');
        report_end();
    }
}
