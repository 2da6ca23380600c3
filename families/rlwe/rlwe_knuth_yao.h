/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The part of the Knuth-Yao sampler that every sample goes through. */
#ifndef RLWE_KNUTH_YAO_H
#define RLWE_KNUTH_YAO_H

#include "rlwe_params.h"

#include <stdint.h>

/* Takes RLWE_WALKS walks through the first levels, each by one random byte. out[i] is a sample, or
 * the walk's distance if bit 31 - i % 32 of undecided[i / 32] is set. */
void rlwe_start_walks(int16_t *out, const uint8_t *random, uint32_t *undecided);

#endif
