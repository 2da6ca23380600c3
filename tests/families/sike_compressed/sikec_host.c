/* Runs operations on the host, from standard input to standard output. A request is a letter and
 * its inputs: 'k' and random bytes, 'e' and a public key and random bytes, or 'd' and a ciphertext
 * and a secret key. Every buffer has exactly its size, so that a sanitizer sees any step outside
 * it. */
#include <stdio.h>
#include <stdlib.h>

#include "api.h"
#include "randombytes.h"

static void take(uint8_t *bytes, size_t size) {
    if (fread(bytes, size, 1, stdin) != 1) {
        exit(2);
    }
}

int randombytes(uint8_t *out, size_t size) {
    take(out, size);
    return 0;
}

int main(void) {
    uint8_t *pk = malloc(CRYPTO_PUBLICKEYBYTES), *sk = malloc(CRYPTO_SECRETKEYBYTES);
    uint8_t *ct = malloc(CRYPTO_CIPHERTEXTBYTES), *ss = malloc(CRYPTO_BYTES);
    for (int request; (request = getchar()) != EOF; fflush(stdout)) {
        if (request == 'k') {
            crypto_kem_keypair(pk, sk);
            fwrite(pk, CRYPTO_PUBLICKEYBYTES, 1, stdout);
            fwrite(sk, CRYPTO_SECRETKEYBYTES, 1, stdout);
        } else if (request == 'e') {
            take(pk, CRYPTO_PUBLICKEYBYTES);
            crypto_kem_enc(ct, ss, pk);
            fwrite(ct, CRYPTO_CIPHERTEXTBYTES, 1, stdout);
            fwrite(ss, CRYPTO_BYTES, 1, stdout);
        } else {
            take(ct, CRYPTO_CIPHERTEXTBYTES);
            take(sk, CRYPTO_SECRETKEYBYTES);
            crypto_kem_dec(ss, ct, sk);
            fwrite(ss, CRYPTO_BYTES, 1, stdout);
        }
    }
    free(pk), free(sk), free(ct), free(ss);
    return 0;
}
