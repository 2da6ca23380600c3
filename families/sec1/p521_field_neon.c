/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* What the NEON kernels leave to C. An element is 18 limbs of 29 bits, each below 2^29 + 2^8, with
 * limb k beside limb k + 9. */
#include "p521_digits.h"
#include "p521_field.h"
#include "pkm4_secrets.h"
#include "safegcd.h"

#include <arm_neon.h>

enum { BITS = 29, MASK = (1 << BITS) - 1, TOP_BITS = 521 - BITS * (FE521_LIMBS - 1) };

const fe521 fe521_zero = {{0}}, fe521_one = {{1}};

static unsigned place(unsigned limb) {
    return limb < FE521_LIMBS / 2 ? 2 * limb : 2 * limb - (FE521_LIMBS - 1);
}

void fe521_move_if(fe521 *c, const fe521 *a, uint32_t bit) {
    uint32_t mask = pkm4_opaque(-bit);
    for (unsigned k = 0; k < FE521_LIMBS; k++) {
        c->word[k] ^= (c->word[k] ^ a->word[k]) & mask;
    }
}

/* c = a + word modulo 2^521. Returns what lies above that. */
static uint32_t add_word(fe521 *c, const fe521 *a, uint32_t word) {
    for (unsigned k = 0; k < FE521_LIMBS; k++) {
        unsigned bits = k < FE521_LIMBS - 1 ? BITS : TOP_BITS;
        word += a->word[place(k)];
        c->word[place(k)] = word & ((1u << bits) - 1);
        word >>= bits;
    }
    return word;
}

/* With a = low + 2^521 high, floor(a / p) is what a + high + 1 has above bit 521. */
void fe521_reduce(fe521 *c, const fe521 *a) {
    fe521 trial;
    add_word(c, a, add_word(&trial, a, add_word(&trial, a, 0) + 1));
}

/* The residue, in words of 32 bits. */
static void to_words(uint32_t x[FE521_WORDS + 1], const fe521 *a) {
    fe521 reduced;
    fe521_reduce(&reduced, a);
    for (unsigned k = 0; k <= FE521_WORDS; k++) {
        x[k] = 0;
    }
    for (unsigned k = 0; k < FE521_LIMBS; k++) {
        uint64_t moved = (uint64_t)reduced.word[place(k)] << k * BITS % 32;
        x[k * BITS / 32] |= (uint32_t)moved;
        x[k * BITS / 32 + 1] |= (uint32_t)(moved >> 32);
    }
}

static void from_words(fe521 *c, const uint32_t x[FE521_WORDS]) {
    for (unsigned k = 0; k < FE521_LIMBS; k++) {
        uint64_t two = x[k * BITS / 32] | (uint64_t)x[k * BITS / 32 + 1] << 32;
        c->word[place(k)] = (uint32_t)(two >> k * BITS % 32) & MASK;
    }
}

uint32_t fe521_is_zero(const fe521 *a) {
    fe521 reduced;
    uint32_t any = 0;
    fe521_reduce(&reduced, a);
    for (unsigned k = 0; k < FE521_LIMBS; k++) {
        any |= reduced.word[k];
    }
    return ~(any | -any) >> 31;
}

void fe521_invert(fe521 *c, const fe521 *a) {
    uint32_t x[FE521_WORDS + 1], p[FE521_WORDS];
    for (unsigned k = 0; k < FE521_WORDS; k++) {
        p[k] = k == FE521_TOP ? UINT32_MAX >> (32 - FE521_TOP_BITS) : UINT32_MAX;
    }
    to_words(x, a);
    safegcd_invert(x, x, p, 521);
    from_words(c, x);
}

void fe521_encode(uint8_t bytes[P521_BYTES], const fe521 *a) {
    uint32_t x[FE521_WORDS + 1];
    to_words(x, a);
    for (unsigned k = 0; k < P521_BYTES; k++) {
        bytes[P521_BYTES - 1 - k] = (uint8_t)(x[k / 4] >> 8 * (k % 4));
    }
}

int fe521_decode(fe521 *c, const uint8_t bytes[P521_BYTES]) {
    uint32_t x[FE521_WORDS] = {0};
    fe521 next;
    for (unsigned k = 0; k < P521_BYTES; k++) {
        x[k / 4] |= (uint32_t)bytes[P521_BYTES - 1 - k] << 8 * (k % 4);
    }
    from_words(c, x);
    return !(x[FE521_TOP] >> FE521_TOP_BITS) && !add_word(&next, c, 1);
}

void p521_look_up(p521_affine *point, const p521_table *table, uint32_t index) {
    enum { VECTORS = sizeof *point / sizeof(uint32x4_t) };
    uint32x4_t chosen[VECTORS] = {0};
    for (unsigned k = 0; k < P521_ENTRIES; k++) {
        uint32x4_t mask = vceqq_u32(vdupq_n_u32(index), vdupq_n_u32(k));
#pragma GCC unroll 9
        for (unsigned v = 0; v < VECTORS; v++) {
            chosen[v] =
                vbslq_u32(mask, vld1q_u32((const uint32_t *)&table->entry[k] + 4 * v), chosen[v]);
        }
    }
#pragma GCC unroll 9
    for (unsigned v = 0; v < VECTORS; v++) {
        vst1q_u32((uint32_t *)point + 4 * v, chosen[v]);
    }
}
