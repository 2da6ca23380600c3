/* SURF (Bernstein) in counter mode, with the seed and the byte order of pqm4's test vectors. */
#include "board.h"

#include <string.h>

static const char pi[] = "31415926535897932384626433832795";
static uint32_t seed[32];
static uint64_t counter;
static uint8_t block[8];
static unsigned left;
static bool started;

void surf_restart(const uint8_t bytes[128]) {
    for (unsigned k = 0; k < 32; k++) {
        seed[k] = (uint32_t)(pi[k] - '0');
    }
    if (bytes) {
        memcpy(seed, bytes, sizeof seed);
    }
    counter = left = 0;
    started = true;
}

static void next_block(void) {
    static const unsigned rotations[] = {5, 7, 9, 13};
    uint32_t state[12], out[8], sum = 0;
    memcpy(state, seed + 12, sizeof state);
    memcpy(out, seed + 24, sizeof out);
    counter++;
    state[0] ^= (uint32_t)counter;
    state[1] ^= (uint32_t)(counter >> 32);
    uint32_t x = state[11];
    for (unsigned round = 1; round <= 32; round++) {
        sum += 0x9E3779B9;
        for (unsigned k = 0; k < 12; k++) {
            unsigned by = rotations[k % 4];
            x = state[k] += ((x ^ seed[k]) + sum) ^ (x << by | x >> (32 - by));
        }
        for (unsigned k = 0; round % 16 == 0 && k < 8; k++) {
            block[k] = (uint8_t)(out[k] ^= state[4 + k]);
        }
    }
    left = sizeof block;
}

int surf_random(uint8_t *out, size_t size) {
    if (!started) {
        surf_restart(NULL);
    }
    while (size--) {
        if (!left) {
            next_block();
        }
        *out++ = block[--left];
    }
    return 0;
}
