"""Each size's parameters, its public header and its api.h."""

SECRET_BYTES = 32


def parameters(bits: int) -> str:
    return f"""
#include "rsa{bits}.h"

#define RSA(name) rsa{bits}_##name
#define RSA_BITS {bits}
"""


def public(bits: int, signs: bool) -> str:
    name, upper = f"rsa{bits}", f"RSA{bits}"
    warning = ""
    if bits < 2048:
        warning = "\n *\n * THIS SIZE IS TOO SHORT FOR USE. It is here as a benchmark."
    pss = f"""
/* RSASSA-PSS with SHA-256, MGF1 and a salt of 32 bytes. A signature is checked before it is given
 * out. Signing fails if that check or randombytes does. */
int {name}_sign(uint8_t *signature, const uint8_t *message, size_t size, const uint8_t *sk);

/* RSASSA-PSS for a SHA-256 digest, with the caller's 32 random bytes as the salt. */
int {name}_sign_digest(uint8_t *signature, const uint8_t *digest, const uint8_t *sk,
                        const uint8_t *salt);

/* PSS with a salt of any length, for a message or for its SHA-256 digest of 32 bytes. */
int {name}_verify(const uint8_t *signature, const uint8_t *message, size_t size, const uint8_t *pk);
int {name}_verify_digest(const uint8_t *signature, const uint8_t *digest, const uint8_t *pk);

/* PSS with a salt of exactly 32 bytes, as TLS 1.3 and PSA's PSA_ALG_RSA_PSS ask. */
int {name}_verify_strict_digest(const uint8_t *signature, const uint8_t *digest, const uint8_t *pk);

/* RSASSA-PKCS1-v1_5, which OpenSSL makes by default, for a SHA-256 digest. */
int {name}_verify_pkcs1_digest(const uint8_t *signature, const uint8_t *digest, const uint8_t *pk);
"""
    if not signs:
        pss = ""
    return f"""
/* RSA-{bits} with e = 65537 (RFC 8017).{warning}
 *
 * A public key is n. A secret key is p, q, dp, dq and 1 / q mod p, each half as long. All numbers
 * are big-endian, and n, p and q have their top bits set. Buffers may have any alignment.
 *
 * Each function returns 0, or -1 with its outputs set to zero. Those with secrets wipe the stack
 * that they used, and but for key generation no branch or address depends on a secret. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {{
#endif

#define {upper}_BYTES {bits // 8} /* of a public key, a ciphertext and a signature */
#define {upper}_SECRET_KEY_BYTES {5 * bits // 16}
#define {upper}_SHARED_BYTES {SECRET_BYTES}
#define {upper}_MESSAGE_BYTES {bits // 8 - 66} /* the most that OAEP takes */

/* By FIPS 186-5, A.1.3. Its time varies, and depends on the primes. */
int {name}_key_pair(uint8_t *pk, uint8_t *sk);

/* Without padding. They refuse a number that is not below n. `out` may be `in`. The private result
 * is checked with the public operation before it is given out, so a damaged key is refused. */
int {name}_public(uint8_t *out, const uint8_t *in, const uint8_t *pk);
int {name}_private(uint8_t *out, const uint8_t *in, const uint8_t *sk);

/* RSAES-OAEP of a random secret, with SHA-256, MGF1 and an empty label. Every bad ciphertext
 * takes the time of a good one, and gives the same error. So does a damaged secret key. */
int {name}_encapsulate(uint8_t *ciphertext, uint8_t *shared, const uint8_t *pk);
int {name}_decapsulate(uint8_t *shared, const uint8_t *ciphertext, const uint8_t *sk);

/* RSAES-OAEP of a message of at most {upper}_MESSAGE_BYTES, and a label of any size. Decryption
 * always writes that many bytes: the message, and then zeros. Its time does not depend on the
 * message's size. A pointer to no bytes may be NULL. */
int {name}_encrypt(uint8_t *ciphertext, const uint8_t *message, size_t size, const uint8_t *label,
                    size_t label_size, const uint8_t *pk);
int {name}_decrypt(uint8_t *message, size_t *size, const uint8_t *ciphertext, const uint8_t *label,
                    size_t label_size, const uint8_t *sk);
{pss}
#ifdef __cplusplus
}}
#endif
"""
