/* CTR_DRBG with AES-256 and no derivation function (SP 800-90A), as NIST's known answers use it.
 * Its seeds are published, so the faster AES with tables will do. It has a copy of its own, since a
 * folder or its checkout may define the usual names. */
#include "harness.h"

#undef PKM4_SYMMETRIC_M4
#define AES_TABLE_CORE_ONLY
#include "../symmetric/aes_table.c"

#include <string.h>

static void blocks(struct drbg *drbg, uint8_t *out, size_t size) {
    enum { KEY_WORDS = 8, ROUNDS = 14 };
    uint32_t schedule[4 * (ROUNDS + 1)];
    expand(schedule, drbg->key, KEY_WORDS);
    while (size) {
        uint8_t block[16];
        size_t part = size < sizeof block ? size : sizeof block;
        for (int k = 15; k >= 0 && ++drbg->counter[k] == 0; k--) {
        }
        encrypt(block, drbg->counter, 1, schedule, ROUNDS);
        memcpy(out, block, part);
        out += part, size -= part;
    }
}

static void refresh(struct drbg *drbg, const uint8_t *data) {
    uint8_t next[sizeof *drbg];
    blocks(drbg, next, sizeof next);
    for (size_t k = 0; data && k < sizeof next; k++) {
        next[k] ^= data[k];
    }
    memcpy(drbg, next, sizeof next);
}

void drbg_start(struct drbg *drbg, const uint8_t seed[48]) {
    *drbg = (struct drbg){0};
    refresh(drbg, seed);
}

void drbg_draw(struct drbg *drbg, uint8_t *out, size_t size) {
    blocks(drbg, out, size);
    refresh(drbg, NULL);
}
