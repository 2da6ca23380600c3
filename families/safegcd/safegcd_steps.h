/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Thirty division steps of Bernstein and Yang, in the variant that starts at delta = 1/2. They
 * depend only on the lowest 30 bits of f and g, so they are gathered into a matrix.
 *
 * Conversions to signed types are taken to wrap, and their right shifts to be arithmetic. */
#ifndef SAFEGCD_STEPS_H
#define SAFEGCD_STEPS_H

#include "pkm4_secrets.h"

/* 2^30 (f', g') = (u f + v g, q f + r g), with |u| + |v| and |q| + |r| at most 2^30. */
typedef struct {
    int32_t u, v, q, r;
} matrix;

/* The lowest bits of f and g that are still known, and zeta = -delta - 1/2. */
typedef struct {
    uint32_t f, g;
    int32_t zeta;
} progress;

/* A row of the matrix is one word, with entries in (-2^15, 2^15]. */
static void unpack(int32_t *first, int32_t *second, uint32_t row) {
    row += 0x7FFF7FFF;
    *first = (int32_t)(row & 0xFFFF) - 0x7FFF;
    *second = (int32_t)(row >> 16) - 0x7FFF;
}

/* 2^15 (f', g') = (u f + v g, q f + r g) */
static PKM4_OWN_FRAME void fifteen_steps(matrix *m, progress *now) {
    uint32_t f = now->f, g = now->g, f_row = 1, g_row = 1 << 16;
    int32_t zeta = now->zeta;
#if !defined(__OPTIMIZE_SIZE__) && !defined(PKM4_SMALL)
#pragma GCC unroll 15
#else
#pragma GCC unroll 3
#endif
    for (unsigned step = 0; step < 15; step++) {
        /* An odd g gains f, or if delta > 0 loses f and leaves its old value there. */
        uint32_t odd = pkm4_opaque(g & 1), swap = pkm4_opaque(odd & (uint32_t)zeta >> 31);
        uint32_t sign = odd - 2 * swap;
        g += sign * f, g_row += sign * f_row;
        f += swap * g, f_row += swap * g_row;
        zeta = (zeta ^ (int32_t)sign >> 31) - 1;
        g >>= 1, f_row <<= 1;
    }
    *now = (progress){f, g, zeta};
    unpack(&m->u, &m->v, f_row);
    unpack(&m->q, &m->r, g_row);
}

static void thirty_steps(matrix *m, progress *now) {
    matrix a, b;
    fifteen_steps(&b, now);
    fifteen_steps(&a, now);
    *m = (matrix){a.u * b.u + a.v * b.q, a.u * b.v + a.v * b.r, a.q * b.u + a.r * b.q,
                  a.q * b.v + a.r * b.r};
}

#endif
