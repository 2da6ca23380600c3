#include "../harness.h"
#include "../names.h"

BUFFER(pk, "pk", API(CRYPTO_PUBLICKEYBYTES), BUFFER_PUBLIC);
BUFFER(sk, "sk", API(CRYPTO_SECRETKEYBYTES), BUFFER_SECRET_KEY);
BUFFER(peer_pk, "peer_pk", API(CRYPTO_PUBLICKEYBYTES), BUFFER_PUBLIC);
BUFFER(peer_sk, "peer_sk", API(CRYPTO_SECRETKEYBYTES), BUFFER_SECRET_KEY);
BUFFER(ours, "ss", API(CRYPTO_BYTES), BUFFER_SECRET);
BUFFER(theirs, "ss", API(CRYPTO_BYTES), BUFFER_SECRET);

struct buffer *const scheme_buffers[] = {&pk, &sk, &peer_pk, &peer_sk, &ours, &theirs, NULL};
const uint32_t scheme_test_rounds = 10, scheme_vector_rounds = 2;

/* Whether our side ends up with the peer's secret. */
static bool derive(bool honest) {
    return !harness_call(&(struct operation){"derive",
                                             call_derive,
                                             {ours.bytes, peer_pk.bytes, sk.bytes},
                                             .outputs = {&ours},
                                             .may_refuse = !honest}) &&
           buffers_equal(&ours, &theirs);
}

/* The peer's half is checked like ours but not measured, so a round gives one sample of each. */
void scheme_round(void) {
    harness_keypair(&pk, &sk, true);
    harness_keypair(&peer_pk, &peer_sk, false);
    harness_call(&(struct operation){"derive",
                                     call_derive,
                                     {theirs.bytes, pk.bytes, peer_sk.bytes},
                                     .outputs = {&theirs},
                                     .unmeasured = true});
    buffer_show(&theirs);
    bool agree = derive(true);
    if (harness_shows == SHOW_BARE) {
        buffer_show(&ours);
    }
    require(agree, "KEYS: the two sides derived different secrets");
}

bool scheme_repeat(void) {
    return derive(false);
}

void scheme_report_success(void) {
    report_text("OK KEYS\n\n");
}

void scheme_misuse(void) {
    buffer_randomise(&peer_pk);
    require(!derive(false), "derive gave the same secret for a random public key");
    report_text("OK invalid public key\n");
    scheme_round();
    buffer_randomise(&sk);
    require(!derive(false), "derive gave the same secret with a random secret key");
    report_text("OK invalid secret key\n");
}

void scheme_scrutinise(uint32_t round) {
    (void)round;
}

void scheme_test_vector(uint32_t round) {
    (void)round;
    scheme_round();
}

size_t scheme_known_answer_message_bytes(uint32_t record) {
    (void)record;
    return 0;
}

uint8_t *scheme_known_answer_message(size_t size) {
    require(size == 0, "only a signature has a message");
    return pk.bytes;
}

void scheme_known_answer(void) {
    scheme_round();
}

uint32_t scheme_steps_present(void) {
    return 1;
}

bool scheme_step(unsigned step) {
    (void)step;
    scheme_round();
    return true;
}
