/* Static memory is as at reset only in a new process. So from the first call that asks for that, a
 * child makes the calls, and this process never runs the folder's code. */
#include "processor.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t child;
static FILE *incoming, *outgoing;

/* A child has the same addresses as its parent, but for those on the stack. */
struct request {
    struct operation operation;
    uint64_t length;
    uint8_t seed[128]; /* what the child draws does not move the parent's generator on */
    int returned;
};

static bool move(bool sending, void *bytes, size_t size) {
    return (sending ? fwrite(bytes, 1, size, outgoing) : fread(bytes, 1, size, incoming)) == size;
}

/* With all that a call is given, and that the harness looks at afterwards. */
static bool move_request(bool sending, struct request *request) {
    bool whole = move(sending, request, sizeof *request);
    for (struct buffer *const *b = scheme_buffers; whole && *b; b++) {
        whole = move(sending, &(*b)->size, sizeof(*b)->size) &&
                move(sending, (*b)->bytes - GUARD_BYTES, (*b)->size + 2 * GUARD_BYTES);
    }
    return whole && fflush(outgoing) == 0;
}

static __attribute__((noreturn)) void serve(void) {
    struct request request;
    while (move_request(false, &request)) {
        for (unsigned k = 0; request.operation.length && k < 5; k++) {
            if (request.operation.arguments[k] == request.operation.length) {
                request.operation.arguments[k] = &request.length;
            }
        }
        surf_restart(request.seed);
        request.returned = checked_call(&request.operation);
        serial_end_quote();
        fflush(NULL);
        move_request(true, &request);
    }
    _exit(0);
}

static void end_child(void) {
    int status;
    fclose(incoming), fclose(outgoing);
    if (waitpid(child, &status, 0) == child && WIFSIGNALED(status)) {
        raise(WTERMSIG(status));
    }
}

static void start_child(void) {
    int down[2], up[2];
    fflush(NULL);
    child = pipe(down) == 0 && pipe(up) == 0 ? fork() : -1;
    require(child >= 0, "the host cannot start another process");
    close(child ? down[0] : down[1]), close(child ? up[1] : up[0]);
    incoming = fdopen(child ? up[0] : down[0], "r");
    outgoing = fdopen(child ? down[1] : up[1], "w");
    require(incoming && outgoing, "the host cannot open a pipe");
    if (child == 0) {
        serve();
    }
}

static int call_in_child(const struct operation *operation) {
    struct request request = {*operation, .length = operation->length ? *operation->length : 0};
    surf_random(request.seed, sizeof request.seed);
    fflush(NULL);
    if (!move_request(true, &request) || !move_request(false, &request)) {
        end_child();
        require(false, "called exit or abort");
    }
    if (operation->length) {
        *operation->length = request.length;
    }
    return request.returned;
}

struct outcome platform_call(const struct operation *operation) {
    if (harness_refreshes) {
        if (child) {
            end_child();
        }
        start_child();
    }
    uint64_t start = hal_get_time();
    int returned = (child ? call_in_child : checked_call)(operation);
    return (struct outcome){.returned = returned, .cycles = hal_get_time() - start};
}
