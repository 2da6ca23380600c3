#include "../../crypto_declassify.h"
#include "../harness.h"
#include "../names.h"

#include <string.h>

enum { USUAL_MESSAGE = 59, SIGNATURE = API(CRYPTO_BYTES) };

/* Only the programs that need long messages pay for them in RAM. */
#if defined(PKM4_kat)
enum { LONGEST_MESSAGE = 3300 };
#elif defined(PKM4_testvectors)
enum { LONGEST_MESSAGE = 1024 };
#else
enum { LONGEST_MESSAGE = USUAL_MESSAGE };
#endif

BUFFER(pk, "pk", API(CRYPTO_PUBLICKEYBYTES), false);
BUFFER(sk, "sk", API(CRYPTO_SECRETKEYBYTES), true);
BUFFER(sm, "sm", LONGEST_MESSAGE + SIGNATURE, false);
BUFFER(message, "m", LONGEST_MESSAGE, false);
BUFFER(opened, "m", LONGEST_MESSAGE + SIGNATURE, false);

struct buffer *const scheme_buffers[] = {&pk, &sk, &sm, &message, &opened, NULL};
const uint32_t scheme_test_rounds = 15, scheme_vector_rounds = 12;

static void keypair(void) {
    harness_call(
        &(struct operation){"keypair", call_keypair, {pk.bytes, sk.bytes}, .outputs = {&pk, &sk}});
}

static void sign(void) {
    uint64_t size = SIZE_MAX;
    sm.size = message.size + SIGNATURE;
    harness_call(
        &(struct operation){"sign",
                            call_sign,
                            {sm.bytes, &size, message.bytes, (void *)message.size, sk.bytes},
                            .outputs = {&sm}});
    crypto_declassify(&size, sizeof size);
    require(size <= sm.size, "sign gave a length above that of the message and CRYPTO_BYTES");
    sm.size = (size_t)size;
}

/* Whether sm is accepted. If so, the message must be the one that was signed. */
static bool verify(struct buffer *into, bool honest) {
    uint64_t size = SIZE_MAX;
    opened.size = sm.size;
    if (harness_call(&(struct operation){"verify",
                                         call_verify,
                                         {into->bytes, &size, sm.bytes, (void *)sm.size, pk.bytes},
                                         .outputs = {into},
                                         .keeps_output = into == &sm,
                                         .may_refuse = !honest,
                                         .public_only = true})) {
        return false;
    }
    return !honest ||
           (size == message.size && memcmp(into->bytes, message.bytes, message.size) == 0);
}

static void sign_and_verify(void) {
    sign();
    require(verify(&opened, true), "verify gave another message than the one that was signed");
}

static void draw_message(size_t size) {
    message.size = size;
    buffer_randomise(&message);
    crypto_declassify(message.bytes, size);
}

void scheme_round(void) {
    keypair();
    draw_message(USUAL_MESSAGE);
    sign_and_verify();
}

void scheme_report_success(void) {
    report_text("OK signature\n");
}

/* A change to the signature itself may be harmless in a scheme that is not strongly unforgeable,
 * so it is the message that is changed, at whichever end of sm it lies. */
static uint8_t *message_in_sm(void) {
    for (size_t at = 0; at + message.size <= sm.size; at++) {
        if (memcmp(sm.bytes + at, message.bytes, message.size) == 0) {
            return sm.bytes + at;
        }
    }
    return NULL;
}

void scheme_misuse(void) {
    uint8_t *signed_text = message_in_sm();
    if (signed_text) {
        *signed_text ^= 1;
        require(!verify(&opened, false), "verify accepted a message with one bit changed");
        *signed_text ^= 1;
    }
    size_t size = sm.size;
    memcpy(opened.bytes, sm.bytes, size);
    require(verify(&sm, true), "verify gave another message when m is sm");
    memcpy(sm.bytes, opened.bytes, size);
    keypair();
    require(!verify(&opened, false), "verify accepted a signature under another key");
    report_text("OK wrong key\n");
}

void scheme_test_vector(uint32_t round) {
    draw_message((1u << round % scheme_vector_rounds) / 2);
    keypair();
    sign_and_verify();
    report_buffer(&pk, false);
    report_buffer(&sk, false);
    report_buffer(&sm, false);
}

size_t scheme_known_answer_message_bytes(uint32_t record) {
    return 33 * (record % 100 + 1);
}

void scheme_known_answer(const uint8_t *text, size_t size) {
    require(size <= LONGEST_MESSAGE, "a known answer's message is longer than 3300 bytes");
    memcpy(message.bytes, text, message.size = size);
    keypair();
    sign_and_verify();
    report_hex("msg", text, size);
    report_buffer(&pk, true);
    report_buffer(&sk, true);
    report_buffer(&sm, true);
}
