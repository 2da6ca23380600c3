/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The Keccak sponge on a bare state. `used` is how much of the current block is absorbed, and
 * `unread` how much of it is still to be squeezed. */
#ifndef PKM4_SPONGE_H
#define PKM4_SPONGE_H

#include <stddef.h>
#include <stdint.h>

enum { SPONGE_SHA3 = 0x06, SPONGE_SHAKE = 0x1F, SPONGE_CSHAKE = 0x04 }; /* with the first pad bit */

void sponge_clear(uint64_t state[25]);
/* These two return the new position. */
size_t sponge_absorb(uint64_t state[25], size_t rate, size_t used, const uint8_t *in, size_t size);
size_t sponge_squeeze(uint64_t state[25], size_t rate, size_t unread, uint8_t *out, size_t size);
void sponge_pad(uint64_t state[25], size_t rate, size_t used, uint8_t domain);
/* Fills the rest of a block that is under way with zeros. */
void sponge_end_block(uint64_t state[25]);

#endif
