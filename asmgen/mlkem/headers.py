"""Each set's parameters and its public header."""

from asmgen.mlkem.ring import Set


def parameters(s: Set) -> str:
    return f"""
#include "{s.name}.h"

#define MLKEM(name) {s.name}_##name
#define MLKEM_NAME "ML-KEM-{s.size}"
#define MLKEM_K {s.k}
#define MLKEM_ETA1 {s.eta1}
#define MLKEM_DU {s.du}
#define MLKEM_DV {s.dv}
#define MLKEM_EXPANDED_PUBLIC_BYTES {s.name.upper()}_EXPANDED_PUBLIC_KEY_BYTES
#define MLKEM_EXPANDED_SECRET_BYTES {s.name.upper()}_EXPANDED_SECRET_KEY_BYTES
"""


def public(s: Set) -> str:
    name, upper = s.name, s.name.upper()
    row = 544 * s.k  # of an expanded key
    under = " " * len(name)
    return f"""
/* ML-KEM-{s.size} (FIPS 203), without a random generator.
 *
 * Buffers may have any alignment, and an output must not overlap another buffer. No branch or
 * address depends on a secret, and each function wipes the stack on which it handled one. */
#include <stdint.h>

#ifdef __cplusplus
extern "C" {{
#endif

#define {upper}_PUBLIC_KEY_BYTES {384 * s.k + 32}
#define {upper}_SECRET_KEY_BYTES {768 * s.k + 96}
#define {upper}_CIPHERTEXT_BYTES {32 * (s.du * s.k + s.dv)}
#define {upper}_EXPANDED_PUBLIC_KEY_BYTES {36 + row * (s.k + 1)}
#define {upper}_EXPANDED_SECRET_KEY_BYTES {68 + row * (s.k + 2)}

/* ML-KEM.KeyGen_internal. The seed is d followed by z, and must be secret and uniform. */
void {name}_keypair_from_seed(uint8_t *pk, uint8_t *sk, const uint8_t seed[64]);

/* ML-KEM.Encaps_internal; m must be fresh, secret and uniform. Returns 0, or -1 without writing
 * anything if pk fails the check below. */
int {name}_encapsulate(uint8_t *ct, uint8_t ss[32], const uint8_t *pk, const uint8_t m[32]);

/* ML-KEM.Decaps_internal. It encrypts the message again, and a ciphertext that differs gives an
 * unrelated secret, and no other sign. It does not check sk; {name}_check_secret_key does. */
void {name}_decapsulate(uint8_t ss[32], const uint8_t *ct, const uint8_t *sk);

/* The modulus check of section 7.2: 0 if every coefficient is below q, and else -1. */
int {name}_check_public_key(const uint8_t *pk);

/* The hash check of section 7.3, for a key from elsewhere: 0 if sk holds the hash of the public key
 * that it holds, and else -1. */
int {name}_check_secret_key(const uint8_t *sk);

/* For a key that is used more than once. An expanded key has the same bytes in every folder and on
 * every processor, so it may be stored, or made on a host. It is not checked again: protect it as
 * you would the key itself. It is fastest at a multiple of four bytes.
 *
 * Each returns 0, or -1 with `expanded` set to zero if the key fails a check above. A secret key
 * must also have its coefficients below q, and decrypt what its public key encrypts. */
int {name}_expand_public_key(uint8_t *expanded, const uint8_t *pk);
int {name}_expand_secret_key(uint8_t *expanded, const uint8_t *sk);

/* Makes a key pair whose secret key is expanded, for little more than a plain one costs. */
void {name}_keypair_expanded_from_seed(uint8_t *pk, uint8_t *expanded, const uint8_t seed[64]);

/* As the plain functions. They return 0, or -1 without writing anything if `expanded` does not
 * begin as an expanded key of this set does. Encapsulation takes either kind of key. */
int {name}_encapsulate_expanded(uint8_t *ct, uint8_t ss[32], const uint8_t *expanded,
    {under}                      const uint8_t m[32]);
int {name}_decapsulate_expanded(uint8_t ss[32], const uint8_t *ct, const uint8_t *expanded);

#ifdef __cplusplus
}}
#endif
"""
