/* Tells the virtual board what is secret around each call, for `test.py --constant-time`. */
#include "../../crypto_declassify.h"
#include "../../randombytes.h"
#include "../harness.h"

#include <string.h>

static bool in_call;

int randombytes(uint8_t *out, size_t size) {
    board_random(out, size);
    if (in_call) {
        crypto_classify(out, size);
    }
    return 0;
}

/* Where a secret key holds a copy of its public key, if it does. */
static size_t public_at, public_size;

static void find_public_key(const struct buffer *pk, const struct buffer *sk) {
    public_size = 0;
    for (size_t at = 0; pk->size < sk->size && at <= sk->size - pk->size; at++) {
        if (memcmp(sk->bytes + at, pk->bytes, pk->size) == 0) {
            public_at = at, public_size = pk->size;
        }
    }
}

void before_call(const struct operation *operation) {
    (void)operation;
    for (struct buffer *const *b = scheme_buffers; *b; b++) {
        if ((*b)->secret) {
            crypto_classify((*b)->bytes, (*b)->size);
        }
        if ((*b)->secret == BUFFER_SECRET_KEY) {
            crypto_declassify((*b)->bytes + public_at, public_size);
        }
    }
    in_call = true;
}

/* From here on it is the harness that looks at the bytes. */
void after_call(const struct operation *operation, const struct outcome *outcome) {
    (void)outcome;
    in_call = false;
    for (struct buffer *const *b = scheme_buffers; *b; b++) {
        crypto_declassify((*b)->bytes - GUARD_BYTES, (*b)->size + 2 * GUARD_BYTES);
    }
    if (operation->makes_key) {
        find_public_key(operation->outputs[0], operation->outputs[1]);
    }
}

/* The bad inputs follow the honest ones because they take the paths that reject. */
int main(void) {
    uint32_t rounds = report_start(CLOCK_BENCHMARK, 1);
    interrupts_off(); /* nothing is timed, so the counter needs no interrupt */
    for (; rounds; rounds--) {
        scheme_round();
        scheme_misuse();
        report_round(true);
    }
    report_end();
}
