/* The processor's own count of cycles in user mode, if the drivers name a core in PKM4_CORE. */
#define _GNU_SOURCE
#include "../../hal/board.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef PKM4_EVENT /* a test may count something that every machine can */
#define PKM4_EVENT .type = PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_CPU_CYCLES
#endif

/* On the core that the drivers name, since those of a chip may differ. Without its number, Linux
 * would tie the event to one cluster's counters, which need not be that core's. */
static int open_counter(int number) {
    cpu_set_t core;
    CPU_ZERO(&core);
    CPU_SET(number, &core);
    if (sched_setaffinity(0, sizeof core, &core)) {
        serial_fatal("the program cannot be pinned to a core");
    }
    struct perf_event_attr event = {PKM4_EVENT, .size = sizeof event, .pinned = 1,
                                    .exclude_kernel = 1, .exclude_hv = 1};
    int counter = (int)syscall(SYS_perf_event_open, &event, 0, number, -1, 0);
    if (counter < 0) {
        serial_fatal(errno == EACCES || errno == EPERM
                         ? "the kernel refuses to count cycles; allow it by `sudo sysctl "
                           "kernel.perf_event_paranoid=2`, and in a container by CAP_PERFMON"
                         : "this machine has no cycle counter that the kernel offers");
    }
    return counter;
}

static uint64_t reading(void) {
    static int counter = -1;
    uint64_t count = 0;
    if (counter < 0 && getenv("PKM4_CORE")) {
        counter = open_counter(atoi(getenv("PKM4_CORE")));
    }
    if (counter >= 0 && read(counter, &count, sizeof count) != sizeof count) {
        serial_fatal("the cycle counter was taken away; stop other profilers");
    }
    return count;
}

/* The tests' generator is slow, and no product's, so its time does not count. */
static uint64_t in_generator;

int board_random(uint8_t *out, size_t size) {
    uint64_t start = reading();
    int status = surf_random(out, size);
    in_generator += reading() - start;
    return status;
}

uint64_t hal_get_time(void) {
    return reading() - in_generator;
}
