/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* AES without secret addresses. Slice k holds bit k of all 32 bytes of two blocks: a row in each
 * of its bytes, and within that, bit 2 column + block. */
#include "../aes.h"
#include "aes_sbox.h"

#include <string.h>

enum { AT_ONCE = 2 };

/* Transposes the 8 x 8 bit matrix in each byte position; it is its own inverse. */
static void transpose(uint32_t q[8]) {
    static const uint32_t masks[] = {0x55555555, 0x33333333, 0x0F0F0F0F};
#pragma GCC unroll 3
    for (unsigned level = 0; level < 3; level++) {
#pragma GCC unroll 8
        for (unsigned k = 0; k < 8; k++) {
            unsigned distance = 1u << level;
            if (!(k & distance)) {
                uint32_t moved = (q[k] >> distance ^ q[k + distance]) & masks[level];
                q[k + distance] ^= moved;
                q[k] ^= moved << distance;
            }
        }
    }
}

static uint32_t substitute(uint32_t word) {
    uint32_t q[8] = {word};
    transpose(q);
    aes_sbox(q);
    transpose(q);
    return q[0];
}

static inline uint32_t shift_rows(uint32_t x) {
    x = (x & 0x00FF00FF) | (x >> 2 & 0x3F003F00) | (x << 6 & 0xC000C000); /* odd rows by one */
    uint32_t moved = (x ^ x >> 4) & 0x0F0F0000;                           /* lower rows by two */
    return x ^ moved ^ moved << 4;
}

static void slice_keys(uint32_t *schedule, unsigned rounds) {
    for (unsigned k = 8 * (rounds + 1); k--;) {
        schedule[k] = schedule[k / 2];
    }
    for (unsigned round = 0; round <= rounds; round++) {
        transpose(schedule + 8 * round);
    }
}

#ifdef PKM4_SYMMETRIC_M4
void aes_encrypt_two(unsigned char *out, const unsigned char *in, const uint32_t *key,
                     unsigned rounds);

/* The assembly leaves ShiftRows and the S-box's constant to the keys. */
static void prepare(uint32_t *schedule, unsigned rounds) {
    slice_keys(schedule, rounds);
    for (unsigned k = 8; k < 8 * (rounds + 1); k++) {
        for (unsigned shifts = k / 8; shifts % 4; shifts++) {
            schedule[k] = shift_rows(schedule[k]);
        }
        schedule[k] ^= -(0x63u >> k % 8 & 1);
    }
}

static inline void encrypt(unsigned char *out, const unsigned char *in, size_t groups,
                           const uint32_t *key, unsigned rounds) {
    for (; groups--; in += 32, out += 32) {
        aes_encrypt_two(out, in, key, rounds);
    }
}
#else
static inline uint32_t rotate_right(uint32_t x, unsigned by) {
    return x >> by | x << (32 - by);
}

#define prepare slice_keys

/* Row r becomes 2 (a_r + a_r+1) + a_r+1 + (a_r+2 + a_r+3). */
static inline void mix_columns(uint32_t q[8]) {
    uint32_t top = q[7] ^ rotate_right(q[7], 8), below = 0;
#pragma GCC unroll 8
    for (unsigned k = 0; k < 8; k++) {
        uint32_t next = rotate_right(q[k], 8), pair = q[k] ^ next;
        q[k] = below ^ (0x1B >> k & 1 ? top : 0) ^ next ^ rotate_right(pair, 16);
        below = pair;
    }
}

static void encrypt_two(uint32_t words[8], const uint32_t *key, unsigned rounds) {
    uint32_t q[8];
    for (unsigned k = 0; k < 8; k++) {
        q[k] = words[k / 2 + k % 2 * 4];
    }
    transpose(q);
    for (unsigned round = 1; round <= rounds; round++) {
        for (unsigned k = 0; k < 8; k++) {
            q[k] ^= *key++;
        }
        aes_sbox(q);
        for (unsigned k = 0; k < 8; k++) {
            q[k] = shift_rows(q[k]);
        }
        if (round < rounds) {
            mix_columns(q);
        }
    }
    for (unsigned k = 0; k < 8; k++) {
        q[k] ^= key[k];
    }
    transpose(q);
    for (unsigned k = 0; k < 8; k++) {
        words[k / 2 + k % 2 * 4] = q[k];
    }
}

static void encrypt(unsigned char *out, const unsigned char *in, size_t groups, const uint32_t *key,
                    unsigned rounds) {
    for (uint32_t words[8]; groups--; in += sizeof words, out += sizeof words) {
        memcpy(words, in, sizeof words);
        encrypt_two(words, key, rounds);
        memcpy(out, words, sizeof words);
    }
}
#endif

#include "aes_modes.h"

AES(128, )
AES(192, )
AES(256, )
