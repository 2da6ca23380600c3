/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The seed expander of NIST's post-quantum competition: AES-256 in counter mode. */
#ifndef NISTSEEDEXPANDER_H
#define NISTSEEDEXPANDER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define NISTSEEDEXPANDER_SEED_LEN 32
#define RNG_SUCCESS 0
#define RNG_BAD_MAXLEN (-1)
#define RNG_BAD_OUTBUF (-2)
#define RNG_BAD_REQ_LEN (-3)

typedef struct {
    uint8_t buffer[16];
    size_t buffer_pos, length_remaining;
    uint8_t key[NISTSEEDEXPANDER_SEED_LEN], ctr[16];
} AES_XOF_struct;

/* The diversifier has 8 bytes. Fewer than maxlen bytes can then be drawn, and maxlen is below 2^32.
 */
int seedexpander_init(AES_XOF_struct *ctx, const uint8_t *seed, const uint8_t *diversifier,
                      size_t maxlen);
int seedexpander(AES_XOF_struct *ctx, uint8_t *out, size_t size);

#ifdef __cplusplus
}
#endif

#endif
