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
"""


def public(s: Set) -> str:
    name, upper = s.name, s.name.upper()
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

#ifdef __cplusplus
}}
#endif
"""
