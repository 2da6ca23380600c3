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

/* The offset of a copy of the public key in the secret key, or the latter's size. */
static size_t find(const struct buffer *pk, const struct buffer *sk) {
    for (size_t at = sk->size - pk->size; pk->size < sk->size && at < sk->size; at--) {
        if (memcmp(sk->bytes + at, pk->bytes, pk->size) == 0) {
            return at;
        }
    }
    return sk->size;
}

void before_call(const struct operation *operation) {
    (void)operation;
    for (struct buffer *const *b = scheme_buffers; *b; b++) {
        if ((*b)->secret) { /* a secret key follows its public key in the list */
            size_t public_at = find(b[-1], *b), public_size = b[-1]->size;
            crypto_classify((*b)->bytes, (*b)->size);
            if (public_at < (*b)->size && !b[-1]->secret) {
                crypto_declassify((*b)->bytes + public_at, public_size);
            }
        }
    }
    in_call = true;
}

/* From here on it is the harness that looks at the bytes. */
void after_call(const struct operation *operation, const struct outcome *outcome) {
    (void)operation, (void)outcome;
    in_call = false;
    for (struct buffer *const *b = scheme_buffers; *b; b++) {
        crypto_declassify((*b)->bytes - GUARD_BYTES, (*b)->size + 2 * GUARD_BYTES);
    }
}

/* The bad inputs follow the honest ones because they take the paths that reject. */
int main(void) {
    uint32_t rounds = report_start(CLOCK_BENCHMARK, 1);
    __asm__ volatile("cpsid i"); /* the tracker does not follow secrets through exception frames */
    for (; rounds; rounds--) {
        scheme_round();
        scheme_misuse();
        report_round(true);
    }
    report_end();
}
