/* The random number generator: seeded, so that runs repeat, and as slow as the real one. */
#include "board.h"

enum { ENABLE = 4, READY = 1, CLOCK_ERROR = 2 | 32 };

static uint32_t next_word(uint64_t *state) { /* SplitMix64 */
    uint64_t x = *state += UINT64_C(0x9E3779B97F4A7C15);
    x = (x ^ x >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    x = (x ^ x >> 27) * UINT64_C(0x94D049BB133111EB);
    return (uint32_t)((x ^ x >> 31) >> 32);
}

void chip_reseed(struct board *b, uint64_t rng_seed) {
    b->devices.rng.state = rng_seed;
}

bool rng_device(struct board *b, struct access *a) {
    struct devices *p = &b->devices;
    uint64_t hz = rng_hz(b), core = core_hz(b);
    bool enabled = p->rng.control & ENABLE, clocked = hz && 16 * hz >= core;
    bool ready = enabled && clocked && b->cycles >= p->rng.ready_at;
    uint64_t next = clocked ? b->cycles + (RNG_CYCLES * core + hz - 1) / hz : b->cycles;
    switch (a->offset) {
    case 0:
        p->rng.ready_at = enabled ? p->rng.ready_at : next;
        return plain_register(a, &p->rng.control, 12);
    case 4: a->value = ready ? READY : enabled && !clocked ? CLOCK_ERROR : 0; return true;
    case 8:
        a->value = 0;
        if (ready && !a->write) {
            a->value = next_word(&p->rng.state);
            p->rng.ready_at = next;
        }
        return true;
    default: return false;
    }
}
