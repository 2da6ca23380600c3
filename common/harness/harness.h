/* The harness has two axes. A primitive (primitives/) knows its API and buffers; a program
 * (programs/) decides what to do around each call. An image links one of each. */
#ifndef PKM4_HARNESS_H
#define PKM4_HARNESS_H

#include "../hal/board.h"

/* The job: a run's settings and cases, at the end of flash. The drivers write it. */

enum {
    JOB_SUPERVISED = 1 << 0,
    JOB_CLOCK_GIVEN = 1 << 1,
    JOB_CLOCK_FAST = 1 << 2,
    JOB_IND_CCA = 1 << 3,
    JOB_STORED_KEY = 1 << 4, /* pk and sk come before the cases */
    /* Each of these waives one check; see mupq/catalog/waivers.py. */
    JOB_MALLEABLE = 1 << 5,
    JOB_FIXED_KEY = 1 << 6,
    JOB_IGNORE_RETURN = 1 << 7,
    JOB_KEEPS_STATE = 1 << 8,
    JOB_UNCHECKED_LENGTH = 1 << 9,
};

struct job {
    uint32_t flags;
    uint32_t rounds; /* zero: the program's own number */
    uint32_t serial_number;
    uint32_t case_count; /* each case follows as a 32-bit length and its bytes */
};

/* The processor's folder defines these two. On the AVR, no pointer reaches the job. */
const struct job *harness_job(void);
void job_read(void *out, uint32_t offset, size_t size);

struct job_case {
    uint32_t offset; /* in the job, or zero past the last case */
    size_t size;
};

bool job_says(uint32_t flags); /* any of them */
struct job_case harness_case(uint32_t k);
struct job_case harness_stored_key(uint32_t k); /* pk (0) or sk (1) */

/* The serial protocol. Every text and label is one of the harness's own literals. */

/* Sets the board up and sends the start marker. Returns the number of rounds to run. */
uint32_t report_start(enum clock_mode usual_clock, uint32_t usual_rounds);
void report_text(const char *literal);
void report_decimal(int64_t number);
void report_hex(const char *label, const uint8_t *bytes, size_t size);
void report_number(const char *operation, const char *label, uint64_t number);
/* What is special about the input of the calls that follow, for the message if one fails. */
void report_input(const char *text, size_t bytes);
void report_round(bool marked); /* marked: pqm4 ends this kind of round with a plus sign */
__attribute__((noreturn)) void report_end(void);
/* An error is report_error, any text and numbers, then report_end. */
void report_error(const char *operation, const char *text);
void require(bool condition, const char *failure);

/* Buffers with guard bytes around them */

#ifdef __AVR__ /* where RAM is short */
enum { GUARD_BYTES = 8 };
#else
enum { GUARD_BYTES = 64 };
#endif

/* The memory check keeps them far apart, so that a stray access seldom lands in another. */
#if defined(PKM4_memory) && !defined(__AVR__)
enum { BUFFER_GAP = 512 };
#else
enum { BUFFER_GAP = 0 };
#endif

struct buffer {
    const char *name;
    uint8_t *bytes;
    size_t size;
    enum secrecy { BUFFER_PUBLIC, BUFFER_SECRET, BUFFER_SECRET_KEY } secret;
    uint32_t checksum;
};

/* A board may give the buffers a place of their own in its linker script. */
#if defined(PKM4_KEYS_APART)
#define BUFFER_PLACE __attribute__((aligned(8), section(".noinit.harness_buffers")))
#elif defined(__ELF__)
#define BUFFER_PLACE __attribute__((aligned(8), section(".bss.harness_buffers")))
#else
#define BUFFER_PLACE __attribute__((aligned(8)))
#endif

#define BUFFER(variable, label, capacity, secrecy)                                           \
    static uint8_t variable##_space[(capacity) + 2 * GUARD_BYTES + BUFFER_GAP] BUFFER_PLACE; \
    static struct buffer variable = {label, variable##_space + GUARD_BYTES, capacity, secrecy, 0}

extern struct buffer *const scheme_buffers[]; /* ends with NULL */

/* api.c gives every API function this one type. */
typedef int api_function(void *, void *, void *, void *, void *);
api_function call_keypair, call_encaps, call_decaps, call_derive, call_sign, call_verify;

struct operation {
    const char *name;
    api_function *function;
    void *arguments[5];
    struct buffer *outputs[2];
    uint64_t *length; /* where it says how much of its first output it has filled */
    size_t withheld;  /* bytes at the end of the third argument that are not the callee's */
    bool makes_key;
    bool is_random;    /* its outputs must differ each time */
    bool is_verdict;   /* its return value is its result, and can never be ignored */
    bool keeps_output; /* its output is an input too */
    bool may_refuse;   /* the input is bad on purpose */
    bool public_only;  /* it is given no secret */
    bool unmeasured;   /* a repeat, which gives no sample */
};

void report_operation(const struct operation *operation);
bool is_argument(const struct operation *operation, const struct buffer *buffer);
bool is_output(const struct operation *operation, const struct buffer *buffer);
void buffers_prepare(const struct operation *operation);
void buffers_check(const struct operation *operation);
bool buffers_equal(const struct buffer *left, const struct buffer *right);
void buffer_randomise(struct buffer *buffer);
void buffer_flip_random_bit(struct buffer *buffer);

/* Each value is shown as soon as it is made, so that the first wrong one can be named. */
extern enum showing { SHOW_NOTHING, SHOW_BARE, SHOW_LABELLED } harness_shows;
void buffer_show(const struct buffer *buffer);

/* Calls */

struct outcome {
    int returned;
    uint64_t cycles;
    size_t stack;
    bool wiped;     /* the deeper half of that stack was left zero */
    uint32_t drawn; /* random bytes, where their time is not among the cycles */
};

/* Calls an API function with every check, between the program's two hooks. */
int harness_call(const struct operation *operation);
/* Makes a key pair, or copies the stored one. */
void harness_keypair(struct buffer *pk, struct buffer *sk, bool measured);
struct outcome platform_call(const struct operation *operation);
bool stack_is_wiped(const char *top, size_t used);
extern bool harness_measures_stack, harness_counts_cycles;
extern bool harness_refreshes; /* each call starts with the folder's static memory as at reset */
extern bool harness_refreshes_once; /* only the next does */

/* A program supplies main, and may supply these. */
void before_call(const struct operation *operation);
void after_call(const struct operation *operation, const struct outcome *outcome);

/* strict.c: what the test and memory programs share */

__attribute__((noreturn)) void strict_rounds(enum clock_mode clock, bool with_interrupts);
void require_new_outputs(const struct operation *operation, const struct outcome *outcome);

/* A primitive supplies these. */

extern const uint32_t scheme_test_rounds, scheme_vector_rounds;
/* One honest exchange. Ends the run if it does not come out right. */
void scheme_round(void);
void scheme_report_success(void);
/* Makes the exchange's last call again. False if it then gives another result. */
bool scheme_repeat(void);
/* What follows an honest exchange in the test program; an OK for each check that pqm4 counts. */
void scheme_misuse(void);
/* Further checks, which take too long to follow secrets through. */
void scheme_scrutinise(uint32_t round);
void scheme_test_vector(uint32_t round);
/* A record of a NIST file, from the DRBG as it stands. Only a signature has a message. */
size_t scheme_known_answer_message_bytes(uint32_t record);
uint8_t *scheme_known_answer_message(size_t size); /* where to write it */
void scheme_known_answer(void);
/* One operation of a known answer, on the buffers as they stand. False if it refuses its input. */
bool scheme_step(unsigned step);
uint32_t scheme_steps_present(void); /* a bit for each, since the later ones are optional */

/* drbg.c: NIST's AES-256 counter-mode generator */

struct drbg {
    uint8_t key[32], counter[16];
};

void drbg_start(struct drbg *drbg, const uint8_t seed[48]);
void drbg_draw(struct drbg *drbg, uint8_t *out, size_t size);

#endif
