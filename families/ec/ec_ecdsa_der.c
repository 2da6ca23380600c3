/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* A signature as SEQUENCE { INTEGER r, INTEGER s }, in the one way that DER allows. */
#include "ec_ecdsa.h"

#include <string.h>

enum { INTEGER = 0x02, SEQUENCE = 0x30, ONE_BYTE_FOLLOWS = 0x81, MOST_BYTES = 2 * FE_BYTES + 9 };

/* Returns where it ends. */
static uint8_t *write_integer(uint8_t *out, const uint8_t number[FE_BYTES]) {
    size_t size = FE_BYTES;
    for (; size > 1 && *number == 0; size--) {
        number++;
    }
    unsigned padding = *number >> 7; /* or it would be negative */
    out[0] = INTEGER, out[1] = (uint8_t)(padding + size), out[2] = 0;
    return (uint8_t *)memcpy(out + 2 + padding, number, size) + size;
}

size_t CURVE(signature_to_der)(uint8_t *der, const uint8_t signature[2 * FE_BYTES]) {
    uint8_t both[MOST_BYTES];
    size_t size =
        (size_t)(write_integer(write_integer(both, signature), signature + FE_BYTES) - both);
    size_t head = size < 128 ? 2 : 3;
    der[0] = SEQUENCE, der[1] = ONE_BYTE_FOLLOWS;
    der[head - 1] = (uint8_t)size;
    memcpy(der + head, both, size);
    return head + size;
}

/* Takes the lowest bytes of what would be an integer at `at`, and returns where that would end. */
static size_t read_integer(uint8_t number[FE_BYTES], const uint8_t *der, size_t at, size_t size) {
    size_t length = at + 2 <= size ? der[at + 1] : 0, end = at + 2 + length;
    for (size_t k = 1; k <= FE_BYTES; k++) {
        number[FE_BYTES - k] = k <= length && end <= size ? der[end - k] : 0;
    }
    return end;
}

/* It reads loosely, and then asks that the numbers' encoding is what it was given. */
int CURVE(signature_from_der)(uint8_t signature[2 * FE_BYTES], const uint8_t *der, size_t size) {
    uint8_t numbers[2 * FE_BYTES], again[MOST_BYTES];
    size_t head = size > 1 && der[1] == ONE_BYTE_FOLLOWS ? 3 : 2;
    read_integer(numbers + FE_BYTES, der, read_integer(numbers, der, head, size), size);
    if (CURVE(signature_to_der)(again, numbers) != size || memcmp(again, der, size) ||
        !CURVE(is_in_range)(numbers) || !CURVE(is_in_range)(numbers + FE_BYTES)) {
        memset(signature, 0, sizeof numbers);
        return -1;
    }
    memcpy(signature, numbers, sizeof numbers);
    return 0;
}
