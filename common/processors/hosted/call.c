/* A call that must start from fresh static memory is made in a child process. */
#include "../../harness/harness.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* An emulator's log is counted from the call in here to its return. */
__attribute__((noinline)) int harness_jump(const struct operation *operation) {
    void *const *a = operation->arguments;
    volatile int returned = operation->function(a[0], a[1], a[2], a[3], a[4]); /* no tail call */
    return returned;
}

static bool move(FILE *channel, bool sending, void *bytes, size_t size) {
    return (sending ? fwrite(bytes, 1, size, channel) : fread(bytes, 1, size, channel)) == size;
}

/* All that the harness looks at after a call. */
static bool move_results(int end, bool sending, const struct operation *operation, int *returned) {
    FILE *channel = fdopen(end, sending ? "w" : "r");
    bool whole = channel && move(channel, sending, returned, sizeof *returned);
    for (struct buffer *const *b = scheme_buffers; whole && *b; b++) {
        whole = move(channel, sending, (*b)->bytes - GUARD_BYTES, (*b)->size + 2 * GUARD_BYTES);
    }
    if (whole && operation->length) {
        whole = move(channel, sending, operation->length, sizeof *operation->length);
    }
    return channel && fclose(channel) == 0 && whole;
}

static int call_in_child(const struct operation *operation) {
    uint8_t seed[128];
    int ends[2], returned, status;
    surf_random(seed, sizeof seed); /* what the child draws does not move our generator on */
    fflush(NULL);
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    require(child >= 0, "the host cannot start another process");
    close(ends[child == 0 ? 0 : 1]);
    if (child == 0) {
        surf_restart(seed);
        returned = harness_jump(operation);
        serial_end_quote();
        fflush(NULL);
        _exit(!move_results(ends[1], true, operation, &returned));
    }
    bool whole = move_results(ends[0], false, operation, &returned);
    if (waitpid(child, &status, 0) == child && WIFSIGNALED(status)) {
        raise(WTERMSIG(status));
    }
    require(whole, "called exit or abort");
    return returned;
}

struct outcome platform_call(const struct operation *operation) {
    uint64_t start = hal_get_time();
    int returned = (harness_refreshes ? call_in_child : harness_jump)(operation);
    return (struct outcome){.returned = returned, .cycles = hal_get_time() - start};
}
