/* Single operations on buffers and random bytes that the host gives. A round takes a case that says
 * which step to make and what is given, then a case for any coins and for each buffer that is
 * given. The rest stays as the round before left it. mupq/checks/steps.py writes them. */
#include "../../randombytes.h"
#include "../harness.h"

enum { MOST_BUFFERS = 8, COINS_GIVEN = 1 << 7 };

static struct job_case coins;
static size_t drawn;

int randombytes(uint8_t *out, size_t size) {
    require(size <= coins.size, "it drew more random bytes than the case has");
    job_read(out, coins.offset, size);
    coins.offset += size, coins.size -= size, drawn += size;
    return 0;
}

int main(void) {
    uint32_t rounds = report_start(CLOCK_FAST, 1), next = 0;
    size_t capacity[MOST_BUFFERS];
    for (unsigned k = 0; scheme_buffers[k]; k++) {
        capacity[k] = scheme_buffers[k]->size;
    }
    harness_shows = SHOW_LABELLED;
    for (; rounds--; report_round(true)) {
        uint8_t head[2];
        struct job_case given = harness_case(next++);
        if (!given.offset) {
            report_number("steps", " present:", scheme_steps_present());
            continue; /* the host wants only that, and the buffers' sizes */
        }
        job_read(head, given.offset, sizeof head);
        if (head[1] & COINS_GIVEN) {
            coins = harness_case(next++);
        }
        for (unsigned k = 0; scheme_buffers[k]; k++) {
            if (head[1] >> k & 1) {
                given = harness_case(next++);
                require(given.size <= capacity[k], "a case is longer than its buffer");
                job_read(scheme_buffers[k]->bytes, given.offset, given.size);
                scheme_buffers[k]->size = given.size;
            }
        }
        drawn = 0;
        report_number("step", " accepted:", scheme_step(head[0]));
        report_number("step", " drew:", drawn);
    }
    report_end();
}
