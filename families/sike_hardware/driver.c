/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The host's part: it draws the random bytes, and moves bytes through the core's port. */
#include "api.h"

#include "hardware.h"
#include "randombytes.h"
#include "sike_port.h"

#include <string.h>

static void send(unsigned address, const uint8_t *bytes, size_t size) {
    for (size_t k = 0; k < size; k++) {
        hardware_write(address + k, bytes[k]);
    }
}

static void receive(uint8_t *bytes, unsigned address, size_t size) {
    for (size_t k = 0; k < size; k++) {
        bytes[k] = hardware_read(address + k);
    }
}

static void run(uint8_t command) {
    hardware_write(SIKE_CONTROL, command);
    while (hardware_read(SIKE_CONTROL)) {
    }
}

/* The core clears all else itself. */
static void receive_secret(uint8_t *bytes, unsigned address, size_t size) {
    receive(bytes, address, size);
    for (size_t k = 0; k < size; k++) {
        hardware_write(address + k, 0);
    }
}

enum { OWN_SECRET = SIKE_FALLBACK_BYTES + SIKE_SCALAR_BYTES }; /* sk is these, and then pk */

int crypto_kem_keypair(unsigned char *pk, unsigned char *sk) {
    uint8_t *scalar = sk + SIKE_FALLBACK_BYTES;
    if (randombytes(sk, SIKE_FALLBACK_BYTES) || randombytes(scalar, SIKE_SCALAR_BYTES)) {
        return -1;
    }
    send(SIKE_SCALAR, scalar, SIKE_SCALAR_BYTES);
    run(SIKE_KEYPAIR);
    receive_secret(scalar, SIKE_SCALAR, SIKE_SCALAR_BYTES);
    receive(pk, SIKE_PUBLIC_KEY, SIKE_PUBLIC_KEY_BYTES);
    memcpy(sk + OWN_SECRET, pk, SIKE_PUBLIC_KEY_BYTES);
    return 0;
}

int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk) {
    if (randombytes(ss, SIKE_MESSAGE_BYTES)) { /* the secret takes the message's place */
        return -1;
    }
    send(SIKE_MESSAGE, ss, SIKE_MESSAGE_BYTES);
    send(SIKE_PUBLIC_KEY, pk, SIKE_PUBLIC_KEY_BYTES);
    run(SIKE_ENCAPS);
    receive(ct, SIKE_HEAD, SIKE_HEAD_BYTES);
    receive(ct + SIKE_HEAD_BYTES, SIKE_TAIL, SIKE_TAIL_BYTES);
    receive_secret(ss, SIKE_SECRET, SIKE_SECRET_BYTES);
    return 0;
}

int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk) {
    send(SIKE_FALLBACK, sk, SIKE_FALLBACK_BYTES);
    send(SIKE_SCALAR, sk + SIKE_FALLBACK_BYTES, SIKE_SCALAR_BYTES);
    send(SIKE_PUBLIC_KEY, sk + OWN_SECRET, SIKE_PUBLIC_KEY_BYTES);
    send(SIKE_HEAD, ct, SIKE_HEAD_BYTES);
    send(SIKE_TAIL, ct + SIKE_HEAD_BYTES, SIKE_TAIL_BYTES);
    run(SIKE_DECAPS);
    receive_secret(ss, SIKE_SECRET, SIKE_SECRET_BYTES);
    return 0;
}
