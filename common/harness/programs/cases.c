/* Single operations on buffers and random bytes that the host gives. A round takes a case that says
 * which step to make and what is given, then a case for any coins and for each buffer that is
 * given. The rest stays as the round before left it. mupq/checks/steps.py writes them. */
#include "../../randombytes.h"
#include "../harness.h"

#include <string.h>

enum { MOST_BUFFERS = 8, COINS_GIVEN = 1 << 7 };

static const uint8_t *coins;
static size_t coins_left, drawn;

int randombytes(uint8_t *out, size_t size) {
    require(size <= coins_left, "it drew more random bytes than the case has");
    memcpy(out, coins, size);
    coins += size, coins_left -= size, drawn += size;
    return 0;
}

int main(void) {
    uint32_t rounds = report_start(CLOCK_FAST, 1), next = 0;
    size_t capacity[MOST_BUFFERS], size;
    for (unsigned k = 0; scheme_buffers[k]; k++) {
        capacity[k] = scheme_buffers[k]->size;
    }
    harness_shows = SHOW_LABELLED;
    for (const uint8_t *head; rounds--; report_round(true)) {
        if (!(head = harness_case(next++, &size))) {
            continue; /* the host wants only the buffers' sizes */
        }
        if (head[1] & COINS_GIVEN) {
            coins = harness_case(next++, &coins_left);
        }
        for (unsigned k = 0; scheme_buffers[k]; k++) {
            if (head[1] >> k & 1) {
                const uint8_t *given = harness_case(next++, &size);
                require(size <= capacity[k], "a case is longer than its buffer");
                memcpy(scheme_buffers[k]->bytes, given, scheme_buffers[k]->size = size);
            }
        }
        drawn = 0;
        report_number("step", " accepted:", scheme_step(head[0]));
        report_number("step", " drew:", drawn);
    }
    report_end();
}
