/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Bytes into and out of a bit-interleaved state. Whole lanes are keccak_m4.S's work. */
#include "../keccakf1600.h"

void keccak_xor_lanes(uint64_t *lanes, const unsigned char *data, unsigned count);
void keccak_extract_lanes(const uint64_t *lanes, unsigned char *data, unsigned count);

static void xor_part(uint64_t *lane, const unsigned char *data, unsigned skip, unsigned length) {
    uint64_t padded = 0;
    for (unsigned k = 0; k < length; k++) {
        ((volatile unsigned char *)&padded)[skip + k] = data[k]; /* volatile: too few for memcpy */
    }
    keccak_xor_lanes(lane, (unsigned char *)&padded, 1);
}

static void extract_part(const uint64_t *lane, unsigned char *data, unsigned skip,
                         unsigned length) {
    uint64_t whole;
    keccak_extract_lanes(lane, (unsigned char *)&whole, 1);
    for (unsigned k = 0; k < length; k++) {
        data[k] = ((volatile unsigned char *)&whole)[skip + k];
    }
}

/* Up to the next lane, then whole lanes, then the rest. */
#define BY_LANES(part, lanes)                                              \
    state += offset / 8;                                                   \
    if (offset % 8) {                                                      \
        unsigned head = length < 8 - offset % 8 ? length : 8 - offset % 8; \
        part(state++, data, offset % 8, head);                             \
        data += head, length -= head;                                      \
    }                                                                      \
    if (length >= 8) {                                                     \
        lanes(state, data, length / 8);                                    \
    }                                                                      \
    if (length % 8) {                                                      \
        part(state + length / 8, data + length / 8 * 8, 0, length % 8);    \
    }

void KeccakF1600_StateXORBytes(uint64_t *state, const unsigned char *data, unsigned offset,
                               unsigned length) {
    BY_LANES(xor_part, keccak_xor_lanes)
}

void KeccakF1600_StateExtractBytes(uint64_t *state, unsigned char *data, unsigned offset,
                                   unsigned length) {
    BY_LANES(extract_part, keccak_extract_lanes)
}
