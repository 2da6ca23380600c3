/* The harness has two axes. A primitive (primitives/) knows its API and buffers; a program
 * (programs/) decides what to do around each call. An image links one of each. */
#ifndef PKM4_HARNESS_H
#define PKM4_HARNESS_H

#include "../hal/board.h"

/* The job: a run's settings and cases, at the end of flash. mupq/job.py writes it. */

enum { JOB_SUPERVISED = 1, JOB_CLOCK_GIVEN = 2, JOB_CLOCK_FAST = 4, JOB_IND_CCA = 8 };

struct job {
    uint32_t flags;
    uint32_t rounds; /* zero: the program's own number */
    uint32_t serial_number;
    uint32_t case_count; /* each case follows as a 32-bit length and its bytes */
};

const struct job *harness_job(void); /* the processor's folder defines it */
/* Case k and its size, or NULL past the last. */
const uint8_t *harness_case(uint32_t k, size_t *size);

/* The serial protocol */

/* Sets the board up and sends the start marker. Returns the number of rounds to run. */
uint32_t report_start(enum clock_mode usual_clock, uint32_t usual_rounds);
void report_text(const char *text);
void report_decimal(int64_t number);
void report_hex(const char *label, const uint8_t *bytes, size_t size);
void report_number(const char *operation, const char *label, uint64_t number);
void report_round(bool marked); /* marked: pqm4 ends this kind of round with a plus sign */
__attribute__((noreturn)) void report_end(void);
/* An error is report_error, any text and numbers, then report_end. */
void report_error(const char *operation, const char *text);
void require(bool condition, const char *failure);

/* Buffers with guard bytes round them */

enum { GUARD_BYTES = 64 };

struct buffer {
    const char *name;
    uint8_t *bytes;
    size_t size;
    bool secret;
    uint32_t checksum;
};

/* A board may give the buffers a place of their own in its linker script. */
#ifdef __ELF__
#define BUFFER_PLACE __attribute__((aligned(8), section(".bss.harness_buffers")))
#else
#define BUFFER_PLACE __attribute__((aligned(8)))
#endif

#define BUFFER(variable, label, capacity, is_secret)                            \
    static uint8_t variable##_space[(capacity) + 2 * GUARD_BYTES] BUFFER_PLACE; \
    static struct buffer variable = {label, variable##_space + GUARD_BYTES, capacity, is_secret, 0}

extern struct buffer *const scheme_buffers[]; /* ends with NULL */

/* api.c gives every API function this one type. */
typedef int api_function(void *, void *, void *, void *, void *);
api_function call_keypair, call_encaps, call_decaps, call_derive, call_sign, call_verify;

struct operation {
    const char *name;
    api_function *function;
    void *arguments[5];
    struct buffer *outputs[2];
    bool keeps_output; /* its output is an input too */
    bool may_refuse;   /* the input is bad on purpose */
    bool public_only;  /* it is given no secret */
    bool unmeasured;   /* a repeat, which gives no sample */
};

void report_operation(const struct operation *operation);
void buffers_prepare(const struct operation *operation);
void buffers_check(const struct operation *operation);
bool buffers_equal(const struct buffer *left, const struct buffer *right);
void buffer_randomise(struct buffer *buffer);
void buffer_flip_random_bit(struct buffer *buffer);
void report_buffer(const struct buffer *buffer, bool labelled);

/* Calls */

struct outcome {
    int returned;
    uint64_t cycles;
    size_t stack;
};

/* Calls an API function with every check, between the program's two hooks. */
int harness_call(const struct operation *operation);
struct outcome platform_call(const struct operation *operation);
extern bool harness_measures_stack;

/* A program supplies main, and may supply these. */
void before_call(const struct operation *operation);
void after_call(const struct operation *operation, const struct outcome *outcome);

/* A primitive supplies these. */

extern const uint32_t scheme_test_rounds, scheme_vector_rounds;
/* One honest exchange. Ends the run if it does not come out right. */
void scheme_round(void);
void scheme_report_success(void);
/* What follows an honest exchange in the test program; an OK for each check that pqm4 counts. */
void scheme_misuse(void);
void scheme_test_vector(uint32_t round);
/* A record of a NIST file, from the DRBG as it stands. Only a signature has a message. */
size_t scheme_known_answer_message_bytes(uint32_t record);
void scheme_known_answer(const uint8_t *message, size_t size);

/* drbg.c: NIST's AES-256 counter-mode generator */

struct drbg {
    uint8_t key[32], counter[16];
};

void drbg_start(struct drbg *drbg, const uint8_t seed[48]);
void drbg_draw(struct drbg *drbg, uint8_t *out, size_t size);

#endif
