/* A device's half of a signed key exchange: it makes a fresh X448 key, signs it with Ed448, and
 * agrees a secret with a server. It shows the calls, and is not a protocol to deploy. */
#include "board.h"
#include "ed448.h"
#include "fips202.h"
#include "x448.h"

/* Bob's key in RFC 7748, section 6.2. */
static const uint8_t server_key[X448_BYTES] = {
    0x3e, 0xb7, 0xa8, 0x29, 0xb0, 0xcd, 0x20, 0xf5, 0xbc, 0xfc, 0x0b, 0x59, 0x9b, 0x6f,
    0xec, 0xcf, 0x6d, 0xa4, 0x62, 0x71, 0x07, 0xbd, 0xb0, 0xd4, 0xf3, 0x45, 0xb4, 0x30,
    0x27, 0xd8, 0xb9, 0x72, 0xfc, 0x3e, 0x34, 0xfb, 0x42, 0x32, 0xa1, 0x3c, 0xa7, 0x06,
    0xdc, 0xb5, 0x7a, 0xec, 0x3d, 0xae, 0x07, 0xbd, 0xc1, 0xc6, 0x7b, 0xf3, 0x36, 0x09,
};

static void erase(volatile uint8_t *secret, size_t size) {
    while (size--) {
        *secret++ = 0;
    }
}

int main(void) {
    /* A real device makes this pair once, and keeps it. */
    uint8_t identity[ED448_PUBLIC_KEY_BYTES], signing_key[ED448_SECRET_KEY_BYTES];
    board_random(signing_key, ED448_SEED_BYTES);
    ed448_keypair_from_seed(identity, signing_key, signing_key);

    uint8_t secret[X448_BYTES], key[X448_BYTES], signature[ED448_SIGNATURE_BYTES];
    board_random(secret, sizeof secret);
    x448_public_key(key, secret);

    uint8_t shared[X448_BYTES], session[48]; /* 32 bytes of key, and 16 that confirm it */
    int failed = ed448_sign(signature, key, sizeof key, NULL, 0, signing_key) ||
                 ed448_verify(signature, key, sizeof key, NULL, 0, identity) ||
                 x448_shared_secret(shared, server_key, secret);
    if (!failed) {
        shake256(session, sizeof session, shared, sizeof shared);
        board_print("identity", identity, sizeof identity);
        board_print("key", key, sizeof key);
        board_print("signature", signature, sizeof signature);
        board_print("confirmation", session + 32, 16);
    }
    erase(signing_key, sizeof signing_key);
    erase(secret, sizeof secret);
    erase(shared, sizeof shared);
    erase(session, sizeof session);
    return failed;
}
