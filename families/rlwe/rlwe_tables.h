/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The generated tables. A folder holds only those of its own arithmetic and sampler. */
#ifndef RLWE_TABLES_H
#define RLWE_TABLES_H

#include "pkm4_flash.h"
#include "rlwe_params.h"

#include <stdint.h>

/* psi to the power of k with its bits reversed, and the public polynomial in the NTT domain. */
extern const PKM4_FLASH uint16_t rlwe_zetas[RLWE_N];
extern const PKM4_FLASH uint16_t rlwe_a[RLWE_N];

/* Where a Knuth-Yao walk is after the first levels, by a byte whose lowest bit is the sign: the low
 * half is a sample, or the walk's distance if bit 31 is set. */
extern const PKM4_FLASH uint32_t rlwe_first_levels[256];
/* On the AVR instead: a sample, or RLWE_UNDECIDED + distance. */
extern const PKM4_FLASH int8_t rlwe_first_bytes[256];

/* After eight more, by 256 * distance + the next byte: a magnitude, or RLWE_UNDECIDED + distance.
 */
extern const PKM4_FLASH uint8_t rlwe_next_levels[];

/* The probability matrix, by columns: bit k of column j is the bit of weight 2^-(j + 1) in the
 * probability of magnitude k. Each column is little-endian, without its leading zero bytes. */
extern const PKM4_FLASH uint8_t rlwe_matrix[];
extern const PKM4_FLASH uint16_t rlwe_column_starts[RLWE_LEVELS + 1];

/* See rlwe_stages.h. */
extern const PKM4_FLASH uint32_t rlwe_first_thresholds[RLWE_FIRST_THRESHOLDS];
extern const PKM4_FLASH uint32_t rlwe_middle_thresholds[RLWE_MIDDLE_THRESHOLDS];
extern const PKM4_FLASH uint64_t rlwe_last_thresholds[RLWE_TAIL];

#endif
