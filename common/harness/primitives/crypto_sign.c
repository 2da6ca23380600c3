#include "../../crypto_declassify.h"
#include "../../randombytes.h"
#include "../harness.h"
#include "../names.h"

#include <string.h>

enum { USUAL_MESSAGE = 59, SIGNATURE = API(CRYPTO_BYTES) };

/* Only the programs that need long messages pay for them in RAM. */
#if defined(PKM4_cases)
enum { WANTED_MESSAGE = 8192 };
#elif defined(PKM4_kat) && !defined(PKM4_FRUGAL) /* the first record has 33 bytes */
enum { WANTED_MESSAGE = 3300 };
#elif defined(PKM4_testvectors)
enum { WANTED_MESSAGE = 1024 };
#elif defined(PKM4_test) || defined(PKM4_memory)
enum { WANTED_MESSAGE = 520 };
#else
enum { WANTED_MESSAGE = USUAL_MESSAGE };
#endif

#ifdef PKM4_LONGEST_MESSAGE /* the board's */
enum {
    LONGEST_MESSAGE = WANTED_MESSAGE < PKM4_LONGEST_MESSAGE ? WANTED_MESSAGE : PKM4_LONGEST_MESSAGE
};
#else
enum { LONGEST_MESSAGE = WANTED_MESSAGE };
#endif

/* As in pqm4, a long signature is verified in place. The programs that need it afterwards must then
 * sign again, so they do that only if RAM has run out. */
#if defined(PKM4_FRUGAL)
enum { IN_PLACE = true };
#elif defined(PKM4_speed) || defined(PKM4_hashing) || defined(PKM4_stack) || defined(PKM4_kat) || \
    defined(PKM4_testvectors)
enum { IN_PLACE = SIGNATURE > 1024 };
#else
enum { IN_PLACE = false };
#endif

BUFFER(pk, "pk", API(CRYPTO_PUBLICKEYBYTES), BUFFER_PUBLIC);
BUFFER(sk, "sk", API(CRYPTO_SECRETKEYBYTES), BUFFER_SECRET_KEY);
BUFFER(sm, "sm", LONGEST_MESSAGE + SIGNATURE, BUFFER_PUBLIC);
BUFFER(message, "m", LONGEST_MESSAGE, BUFFER_PUBLIC);
#ifdef PKM4_cases /* it verifies in place, and so has that buffer for a context */
BUFFER(opened, "ctx", 255, BUFFER_PUBLIC);
static api_function *signer, *verifier;
#else
BUFFER(opened, "m", IN_PLACE ? 0 : LONGEST_MESSAGE + SIGNATURE, BUFFER_PUBLIC);
#define signer call_sign
#define verifier call_verify
#endif

struct buffer *const scheme_buffers[] = {&pk, &sk, &sm, &message, &opened, NULL};
const uint32_t scheme_test_rounds = 15, scheme_vector_rounds = 12;

enum verdict { REFUSED, OPENED, OPENED_ANOTHER };

static bool sm_is_spent;

static void sign(void) {
    uint64_t size = SIZE_MAX;
    sm_is_spent = false;
    sm.size = message.size + SIGNATURE;
    harness_call(
        &(struct operation){"sign",
                            signer,
                            {sm.bytes, &size, message.bytes, (void *)message.size, sk.bytes},
                            .outputs = {&sm},
                            .length = &size});
    crypto_declassify(&size, sizeof size);
    require(size <= sm.size, "sign gave a length above that of the message and CRYPTO_BYTES");
    sm.size = (size_t)size;
    buffer_show(&sm);
}

/* Of the first `given` bytes of sm. The rest stay in place, so that a verifier which reads them
 * anyway accepts. */
static enum verdict verify_into(struct buffer *into, size_t given, bool honest) {
    uint64_t size = SIZE_MAX;
    into->size = sm.size;
    if (harness_call(&(struct operation){"verify",
                                         verifier,
                                         {into->bytes, &size, sm.bytes, (void *)given, pk.bytes},
                                         .outputs = {into},
                                         .length = &size,
                                         .withheld = sm.size - given,
                                         .is_verdict = true,
                                         .keeps_output = into == &sm,
                                         .may_refuse = !honest,
                                         .public_only = true})) {
        return REFUSED;
    }
    bool is_same = size == message.size && memcmp(into->bytes, message.bytes, message.size) == 0;
    return is_same ? OPENED : OPENED_ANOTHER;
}

static enum verdict verify(size_t given, bool honest) {
    sm_is_spent = IN_PLACE;
    return verify_into(IN_PLACE ? &sm : &opened, given, honest);
}

/* Makes sure that sm holds a signed message, and gives its length. */
static size_t signed_size(void) {
    if (sm_is_spent) {
        sign();
    }
    return sm.size;
}

static void sign_and_verify(void) {
    sign();
    require(verify(sm.size, true) == OPENED,
            "verify gave another message than the one that was signed");
}

static void size_message(size_t size) {
    if (size > LONGEST_MESSAGE) {
        report_error(NULL, "a message is longer than the limit here, of ");
        report_decimal(LONGEST_MESSAGE);
        report_text(" bytes\n");
        report_end();
    }
    message.size = size;
}

static void draw_message(size_t size) {
    size_message(size);
    buffer_randomise(&message);
    crypto_declassify(message.bytes, size);
}

void scheme_round(void) {
    harness_keypair(&pk, &sk, true);
    draw_message(USUAL_MESSAGE);
    sign_and_verify();
}

bool scheme_repeat(void) {
    return verify(signed_size(), false) == OPENED;
}

void scheme_report_success(void) {
    report_text("OK signature\n");
}

/* Where sm holds the message, looked for from its end; sm.size if the scheme encodes it. */
static size_t message_in_sm(void) {
    for (size_t end = sm.size; end >= message.size && end > 0; end--) {
        if (memcmp(sm.bytes + end - message.size, message.bytes, message.size) == 0) {
            return end - message.size;
        }
    }
    return sm.size;
}

static void accepted(const char *what, size_t number, const char *rest) {
    report_error("verify accepted ", what);
    report_decimal((int64_t)number);
    report_text(rest);
    report_end();
}

/* Changes one bit at a time: in the first byte, the last, and one of each stretch between. */
static void change_bits(bool of_message, size_t count) {
    for (size_t k = 0; k < count; k++) {
        size_t whole = signed_size(), message_at = message_in_sm();
        size_t held = message_at < whole ? message.size : 0,
               size = of_message ? held : whole - held;
        count = count < size ? count : size;
        if (k >= count) {
            break;
        }
        uint32_t dice;
        randombytes((uint8_t *)&dice, sizeof dice);
        size_t byte = k == 0 ? 0 : size - 1;
        if (k > 0 && k < count - 1) {
            byte = 1 + ((k - 1) * (size - 2) + dice / 8 % (size - 2)) / (count - 2);
        }
        size_t at = of_message ? message_at + byte : byte < message_at ? byte : byte + held;
        sm.bytes[at] ^= (uint8_t)(1 << dice % 8);
        enum verdict verdict = verify(sm.size, false);
        sm.bytes[at] ^= (uint8_t)(1 << dice % 8);
        if (verdict == OPENED_ANOTHER) {
            accepted("a message with one bit changed, in byte ", at, " of sm\n");
        } else if (verdict == OPENED && !job_says(JOB_MALLEABLE)) {
            accepted("a signature with one bit changed, in byte ", at, " of sm\n");
        }
    }
}

static void cut_to(size_t size) {
    if (size < signed_size() && !job_says(JOB_UNCHECKED_LENGTH)) {
        report_input("a signed message cut short to ", size);
        enum verdict verdict = verify(size, false);
        bool may_be_padding = job_says(JOB_MALLEABLE) && size == sm.size - 1;
        if (verdict == OPENED_ANOTHER || (verdict == OPENED && !may_be_padding)) {
            accepted("it, though ", sm.size, " bytes were signed and sent\n");
        }
    }
}

void scheme_misuse(void) {
    change_bits(true, 2);
    size_t size = signed_size();
    if (!IN_PLACE) {
        memcpy(opened.bytes, sm.bytes, size);
        require(verify_into(&sm, size, true) == OPENED, "verify gave another message when m is sm");
        memcpy(sm.bytes, opened.bytes, size);
    }
    if (job_says(JOB_STORED_KEY | JOB_FIXED_KEY)) {
        buffer_randomise(&pk);
    } else {
        harness_keypair(&pk, &sk, true);
    }
    require(verify(sm.size, false) == REFUSED, "verify accepted a signature under another key");
    report_text("OK wrong key\n");
}

static void sign_anew(size_t size) {
    report_input("a message of ", size);
    draw_message(size);
    sign_and_verify();
}

/* A slow scheme gets only the first round, so that has both extremes of length. Later rounds have
 * lengths round the blocks of the usual hash functions, and change more bits. */
void scheme_scrutinise(uint32_t round) {
    static const uint16_t lengths[] = {520, 1, 32,  64,  136, 137, 256, 55,
                                       168, 7, 112, 257, 72,  3,   129};
    size_t size = lengths[round % (sizeof lengths / sizeof *lengths)];
    unsigned more = round < 3 ? round : 3;
    if (job_says(JOB_STORED_KEY | JOB_FIXED_KEY)) {
        harness_keypair(&pk, &sk, false);
    }
    sign_anew(size < LONGEST_MESSAGE ? size : LONGEST_MESSAGE);
    change_bits(true, 4u << more);
    change_bits(false, 8u << more);
    cut_to(signed_size() - 1);
    if (round == 0) {
        sign_anew(0);
        cut_to(signed_size() - 1);
        cut_to(signed_size() / 2);
        cut_to(0);
    }
}

void scheme_test_vector(uint32_t round) {
    draw_message((1u << round % scheme_vector_rounds) / 2);
    harness_keypair(&pk, &sk, true);
    sign_and_verify();
}

size_t scheme_known_answer_message_bytes(uint32_t record) {
    return 33 * (record % 100 + 1);
}

uint8_t *scheme_known_answer_message(size_t size) {
    size_message(size);
    return message.bytes;
}

void scheme_known_answer(void) {
    report_hex("msg", message.bytes, message.size);
    harness_keypair(&pk, &sk, true);
    sign_and_verify();
}

#ifdef PKM4_cases
/* The folder's other interfaces, each made to look like NIST's. With mu, that is the message. */
typedef const uint8_t *in;
static struct buffer *const context = &opened;

OPTIONAL(sign_attached, crypto_sign_ctx, uint8_t *, void *, in, size_t, in, size_t, in);
OPTIONAL(open_attached, crypto_sign_open_ctx, uint8_t *, void *, in, size_t, in, size_t, in);
OPTIONAL(sign_detached, crypto_sign_signature_ctx, uint8_t *, void *, in, size_t, in, size_t, in);
OPTIONAL(verify_detached, crypto_sign_verify_ctx, in, size_t, in, size_t, in, size_t, in);
OPTIONAL(sign_of_mu, crypto_sign_mu, uint8_t *, in, in, in);
OPTIONAL(verify_of_mu, crypto_sign_verify_mu, in, in, in);

/* Puts the message at that offset of the output, if the call succeeded. */
static int with_message(int status, uint8_t *out, uint64_t *size, uint64_t offset) {
    if (status == 0 && offset <= SIGNATURE) {
        memcpy(out + offset, message.bytes, message.size);
        *size = offset + message.size;
    }
    return status;
}

static int sign_with_context(void *out, void *size, void *m, void *m_size, void *key) {
    if (sign_attached) {
        return sign_attached(out, size, m, (size_t)m_size, context->bytes, context->size, key);
    }
    int status = sign_detached(out, size, m, (size_t)m_size, context->bytes, context->size, key);
    return with_message(status, out, size, *(uint64_t *)size);
}

static int open_with_context(void *out, void *size, void *given, void *given_size, void *key) {
    if (open_attached) {
        return open_attached(out, size, given, (size_t)given_size, context->bytes, context->size,
                             key);
    }
    int status = verify_detached(given, (size_t)given_size - message.size, message.bytes,
                                 message.size, context->bytes, context->size, key);
    return with_message(status, out, size, 0);
}

static int sign_with_mu(void *out, void *size, void *mu, void *mu_size, void *key) {
    uint8_t coins[32];
    (void)mu_size;
    randombytes(coins, sizeof coins);
    return with_message(sign_of_mu(out, mu, key, coins), out, size, SIGNATURE);
}

static int open_with_mu(void *out, void *size, void *given, void *given_size, void *key) {
    (void)given_size;
    return with_message(verify_of_mu(given, message.bytes, key), out, size, 0);
}

/* Key generation, and then signing and verification by each interface. */
uint32_t scheme_steps_present(void) {
    return 7 | (sign_attached || sign_detached) << 3 | (open_attached || verify_detached) << 4 |
           !!sign_of_mu << 5 | !!verify_of_mu << 6;
}

bool scheme_step(unsigned step) {
    static api_function *const functions[] = {call_sign,         call_verify,  sign_with_context,
                                              open_with_context, sign_with_mu, open_with_mu};
    if (step == 0) {
        harness_keypair(&pk, &sk, true);
        return true;
    }
    signer = verifier = functions[step - 1];
    if (step % 2) {
        sign();
        return true;
    }
    return verify_into(&sm, sm.size, false) == OPENED;
}
#endif
