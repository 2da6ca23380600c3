/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* A trail that keeps only where each block of steps begins. On the way back each block is walked
 * again. SIKE is broken: this code is a benchmark. */
#ifndef SIKEC_TRAIL_TYPES_H
#define SIKEC_TRAIL_TYPES_H

#include "sikec_dual.h"

typedef struct {
    fp2 plus, generator; /* (A + 2) / 4, and the x of the block's kernel */
    unsigned height;
} sikec_block;

typedef struct {
    sikec_block blocks[SIKEC_BLOCKS2];
} sikec_trail2;

typedef struct {
    sikec_block blocks[SIKEC_BLOCKS3];
    fp2 scales[SIKEC_BLOCKS3];
} sikec_trail3;

/* The deepest that each operation goes, with room for other compilers and flags. */
#define SIKEC_KEYPAIR_STACK (100 * sizeof(fp2) + 1056)
#define SIKEC_ENCAPSULATE_STACK SIKEC_KEYPAIR_STACK

#endif
