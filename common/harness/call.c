/* One API call, with every check that does not depend on the platform. */
#include "harness.h"

bool harness_measures_stack, harness_counts_cycles, harness_refreshes, harness_refreshes_once;

__attribute__((weak)) void before_call(const struct operation *operation) {
    (void)operation;
}

__attribute__((weak)) void after_call(const struct operation *operation,
                                      const struct outcome *outcome) {
    (void)operation, (void)outcome;
}

int harness_call(const struct operation *operation) {
    report_operation(operation);
    buffers_prepare(operation);
    before_call(operation);
    struct outcome outcome = platform_call(operation);
    if (job_says(JOB_IGNORE_RETURN) && !operation->is_verdict) {
        outcome.returned = 0;
    }
    harness_refreshes &= !harness_refreshes_once;
    harness_refreshes_once = false;
    after_call(operation, &outcome);
    buffers_check(operation);
    if (outcome.returned != 0 && !operation->may_refuse) {
        report_error(operation->name, " returned ");
        report_decimal(outcome.returned);
        report_text("\n");
        report_end();
    }
    return outcome.returned;
}

/* A wiping routine's own frame may lie just below what it clears. */
bool stack_is_wiped(const char *top, size_t used) {
    enum { LEAST_WIPE = 128, WIPING_FRAME = 32 };
    char any = used < LEAST_WIPE;
    for (size_t depth = used / 2; !any && depth < used - WIPING_FRAME; depth++) {
        any = *(const volatile char *)(top - depth);
    }
    return !any;
}

static int copy_stored_key(void *pk, void *sk, void *pk_size, void *sk_size, void *unused) {
    (void)unused;
    job_read(pk, harness_stored_key(0).offset, (size_t)pk_size);
    job_read(sk, harness_stored_key(1).offset, (size_t)sk_size);
    return 0;
}

static bool stored_key_fits(uint32_t k, const struct buffer *buffer) {
    return harness_stored_key(k).size == buffer->size;
}

void harness_keypair(struct buffer *pk, struct buffer *sk, bool measured) {
    bool is_stored = job_says(JOB_STORED_KEY);
    require(!is_stored || (stored_key_fits(0, pk) && stored_key_fits(1, sk)),
            "the stored key has other sizes than api.h gives");
    harness_call(&(struct operation){"keypair",
                                     is_stored ? copy_stored_key : call_keypair,
                                     {pk->bytes, sk->bytes, (void *)pk->size, (void *)sk->size},
                                     .outputs = {pk, sk},
                                     .makes_key = true,
                                     .is_random = !job_says(JOB_STORED_KEY | JOB_FIXED_KEY),
                                     .unmeasured = is_stored || !measured});
    buffer_show(pk);
    buffer_show(sk);
}
