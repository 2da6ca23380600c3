/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "rlwe_reduce.h"
#include "rlwe_ring.h"
#include "rlwe_tables.h"

PKM4_VARIABLE_TIME_ON_AVR;

static uint32_t get_bit(const uint8_t *bytes, unsigned at) {
    return bytes[at / 8] >> at % 8 & 1;
}

/* Stores only whole bytes, since the output may be public. */
typedef struct {
    uint8_t *next;
    uint8_t bits, count;
} writer;

static void put_bit(writer *to, uint32_t bit) {
    to->bits = (uint8_t)(to->bits >> 1 | bit << 7);
    if (++to->count % 8 == 0) {
        *to->next++ = to->bits;
    }
}

static int32_t get(const uint8_t *packed, unsigned i) {
    uint32_t value = 0;
    for (unsigned b = 0; b < BITS; b++) {
        value |= get_bit(packed, BITS * i + b) << b;
    }
    return (int32_t)value;
}

static void put(writer *to, int32_t value) {
    uint32_t residue = (uint32_t)reduce(value);
    for (unsigned b = 0; b < BITS; b++) {
        put_bit(to, residue >> b & 1);
    }
}

void rlwe_pack(uint8_t *out, const rlwe_poly *y) {
    writer to = {.next = out};
    for (unsigned i = 0; i < N; i++) {
        put(&to, y->at[i]);
    }
}

void rlwe_plus_a_times(uint8_t *out, const rlwe_poly *z, const rlwe_poly *y) {
    writer to = {.next = out};
    for (unsigned i = 0; i < N; i++) {
        put(&to, z->at[i] + (int32_t)PKM4_READ(uint16_t, rlwe_a[i]) * y->at[i]);
    }
}

void rlwe_minus_a_times(uint8_t *out, const rlwe_poly *z, const rlwe_poly *y) {
    writer to = {.next = out};
    for (unsigned i = 0; i < N; i++) {
        put(&to, z->at[i] - (int32_t)PKM4_READ(uint16_t, rlwe_a[i]) * y->at[i]);
    }
}

void rlwe_plus_product(uint8_t *out, const rlwe_poly *z, const uint8_t *x, const rlwe_poly *y) {
    writer to = {.next = out};
    for (unsigned i = 0; i < N; i++) {
        put(&to, z->at[i] + get(x, i) * y->at[i]);
    }
}

void rlwe_unpack_plus_product(rlwe_poly *out, const uint8_t *z, const uint8_t *x,
                              const uint8_t *y) {
    for (unsigned i = 0; i < N; i++) {
        out->at[i] = reduce(get(z, i) + get(x, i) * get(y, i));
    }
}

void rlwe_add_message(rlwe_poly *x, const uint8_t *message) {
    for (unsigned i = 0; i < N; i++) {
        x->at[i] += (int16_t)(get_bit(message, i) * (Q / 2));
    }
}

/* From the nearest multiple of q. */
static int32_t distance(int32_t x) {
    int32_t centred = reduce(x + Q / 2) - Q / 2, sign = centred >> 31;
    return (centred ^ sign) - sign;
}

static uint32_t exceeds(int32_t x, int32_t limit) {
    return (uint32_t)(limit - x) >> 31;
}

void rlwe_decode(uint8_t *message, const rlwe_poly *x) {
    writer to = {.next = message};
    for (unsigned i = 0; i < N; i++) {
        put_bit(&to, exceeds(distance(x->at[i]), Q / 4));
    }
}

void rlwe_decode_pairs(uint8_t *secret, const rlwe_poly *x) {
    writer to = {.next = secret};
    for (unsigned i = 0; i < N / 2; i++) {
        put_bit(&to, exceeds(distance(x->at[i]) + distance(x->at[i + N / 2]), Q / 2));
    }
}
