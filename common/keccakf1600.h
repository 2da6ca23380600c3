/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Keccak-f[1600] on 25 lanes. On the Cortex-M4 each lane is kept bit-interleaved (its even bits in
 * the low word), so bytes go in and out through these functions. Data may be unaligned. */
#ifndef KECCAKF1600_H
#define KECCAKF1600_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

void KeccakF1600_StatePermute(uint64_t *state);
void KeccakF1600_StateXORBytes(uint64_t *state, const unsigned char *data, unsigned offset,
                               unsigned length);
void KeccakF1600_StateExtractBytes(uint64_t *state, unsigned char *data, unsigned offset,
                                   unsigned length);

#ifdef __cplusplus
}
#endif

#endif
