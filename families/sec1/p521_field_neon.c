/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* What the NEON kernels leave to C. An element is 18 limbs of 29 bits, each below 2^29 + 2^8, with
 * limb k beside limb k + 9. */
#include "ec_weierstrass.h"

#include <arm_neon.h>

enum { BITS = 29, MASK = (1 << BITS) - 1, TOP_BITS = 521 - BITS * (FE_LIMBS - 1) };

static unsigned place(unsigned limb) {
    return limb < FE_LIMBS / 2 ? 2 * limb : 2 * limb - (FE_LIMBS - 1);
}

/* c = a + word modulo 2^521. Returns what lies above that. */
static uint32_t add_word(fe *c, const fe *a, uint32_t word) {
    for (unsigned k = 0; k < FE_LIMBS; k++) {
        unsigned bits = k < FE_LIMBS - 1 ? BITS : TOP_BITS;
        word += a->word[place(k)];
        c->word[place(k)] = word & ((1u << bits) - 1);
        word >>= bits;
    }
    return word;
}

/* With a = low + 2^521 high, floor(a / p) is what a + high + 1 has above bit 521. */
void fe_reduce(fe *c, const fe *a) {
    fe limbs;
    add_word(&limbs, a, add_word(&limbs, a, add_word(&limbs, a, 0) + 1));
    *c = (fe){{0}};
    for (unsigned k = 0; k < FE_LIMBS; k++) {
        uint64_t moved = (uint64_t)limbs.word[place(k)] << k * BITS % 32;
        c->word[k * BITS / 32] |= (uint32_t)moved;
        c->word[k * BITS / 32 + 1] |= (uint32_t)(moved >> 32);
    }
}

void fe_enter(fe *a) {
    const fe x = *a;
    for (unsigned k = 0; k < FE_LIMBS; k++) {
        uint64_t two = x.word[k * BITS / 32] | (uint64_t)x.word[k * BITS / 32 + 1] << 32;
        a->word[place(k)] = (uint32_t)(two >> k * BITS % 32) & MASK;
    }
}

void p521_look_up(affine_point *point, const void *table, uint32_t index) {
    enum { VECTORS = sizeof *point / sizeof(uint32x4_t) };
    uint32x4_t chosen[VECTORS] = {0};
    for (unsigned k = 0; k < 16; k++) {
        uint32x4_t mask = vceqq_u32(vdupq_n_u32(index), vdupq_n_u32(k));
#pragma GCC unroll 9
        for (unsigned v = 0; v < VECTORS; v++) {
            chosen[v] = vbslq_u32(mask, vld1q_u32((const uint32_t *)table + 4 * (VECTORS * k + v)),
                                  chosen[v]);
        }
    }
#pragma GCC unroll 9
    for (unsigned v = 0; v < VECTORS; v++) {
        vst1q_u32((uint32_t *)point + 4 * v, chosen[v]);
    }
}
