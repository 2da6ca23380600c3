#include "../harness.h"
#include "../names.h"

BUFFER(pk, "pk", API(CRYPTO_PUBLICKEYBYTES), BUFFER_PUBLIC);
BUFFER(sk, "sk", API(CRYPTO_SECRETKEYBYTES), BUFFER_SECRET_KEY);
BUFFER(ct, "ct", API(CRYPTO_CIPHERTEXTBYTES), BUFFER_PUBLIC);
BUFFER(sent, "ss", API(CRYPTO_BYTES), BUFFER_SECRET);
BUFFER(received, "ss", API(CRYPTO_BYTES), BUFFER_SECRET);

struct buffer *const scheme_buffers[] = {&pk, &sk, &ct, &sent, &received, NULL};
const uint32_t scheme_test_rounds = 10, scheme_vector_rounds = 2;

static void encaps(void) {
    harness_call(&(struct operation){"encaps",
                                     call_encaps,
                                     {ct.bytes, sent.bytes, pk.bytes},
                                     .outputs = {&ct, &sent},
                                     .is_random = true});
    buffer_show(&ct);
    buffer_show(&sent);
}

/* Whether the receiver ends up with the sender's secret. */
static bool decaps(bool honest) {
    return !harness_call(&(struct operation){"decaps",
                                             call_decaps,
                                             {received.bytes, ct.bytes, sk.bytes},
                                             .outputs = {&received},
                                             .may_refuse = !honest}) &&
           buffers_equal(&sent, &received);
}

void scheme_round(void) {
    harness_keypair(&pk, &sk, true);
    encaps();
    bool agree = decaps(true);
    if (harness_shows == SHOW_BARE) {
        buffer_show(&received);
    }
    require(agree, "KEYS: decaps gave another shared secret than encaps");
}

bool scheme_repeat(void) {
    return decaps(false);
}

void scheme_report_success(void) {
    report_text("OK KEYS\n\n");
}

void scheme_misuse(void) {
    if (job_says(JOB_IND_CCA)) {
        buffer_flip_random_bit(&ct);
        require(!decaps(false),
                "decaps gave the same secret for a ciphertext with one bit changed");
    }
    buffer_randomise(&ct);
    require(!decaps(false), "decaps gave the same secret for a random ciphertext");
    report_text("OK invalid ciphertext\n");
    encaps();
    buffer_randomise(&sk);
    require(!decaps(false), "decaps gave the same secret with a random secret key");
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

#ifdef PKM4_cases
enum { KEYPAIR, ENCAPS, DECAPS, CHECK_PK, CHECK_SK };

OPTIONAL(check_pk, crypto_kem_check_pk, void *, void *, void *, void *, void *);
OPTIONAL(check_sk, crypto_kem_check_sk, void *, void *, void *, void *, void *);

uint32_t scheme_steps_present(void) {
    return ((1 << CHECK_PK) - 1) | !!check_pk << CHECK_PK | !!check_sk << CHECK_SK;
}

bool scheme_step(unsigned step) {
    if (step == KEYPAIR) {
        harness_keypair(&pk, &sk, true);
        return true;
    }
    if (step >= CHECK_PK) {
        return !harness_call(&(struct operation){"check",
                                                 step == CHECK_PK ? check_pk : check_sk,
                                                 {step == CHECK_PK ? pk.bytes : sk.bytes},
                                                 .is_verdict = true,
                                                 .may_refuse = true});
    }
    const struct operation steps[] = {
        {"encaps",
         call_encaps,
         {ct.bytes, sent.bytes, pk.bytes},
         .outputs = {&ct, &sent},
         .may_refuse = true},
        {"decaps",
         call_decaps,
         {received.bytes, ct.bytes, sk.bytes},
         .outputs = {&received},
         .may_refuse = true},
    };
    bool is_accepted = !harness_call(&steps[step - ENCAPS]);
    buffer_show(&ct);
    buffer_show(step == ENCAPS ? &sent : &received);
    return is_accepted;
}
#endif
