"""Each prime curve's public header."""

from asmgen.curves.weierstrass import Curve


def header(curve: Curve) -> str:
    name, upper, size = curve.name, curve.name.upper(), curve.size
    key, point = f"secret_key[{upper}_BYTES]", f"public_key[{upper}_POINT_BYTES]"
    signature = f"signature[{upper}_SIGNATURE_BYTES]"
    return f"""
/* Diffie-Hellman and ECDSA on NIST's curve P-{name[1:]}, with the encodings of SEC 1.
 *
 * A secret key is a big-endian number from 1 to the order less 1, and a public key an uncompressed
 * point. A signature is r and then s, big-endian and of fixed width. Buffers may have any
 * alignment, and an output may overlap an input. No branch or address depends on a secret, and each
 * function that handles one wipes the stack that it used.
 *
 * Each int is 0, or -1 with the outputs set to zero. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {{
#endif

#define {upper}_BYTES {size}
#define {upper}_POINT_BYTES (1 + 2 * {upper}_BYTES)
#define {upper}_COMPRESSED_BYTES (1 + {upper}_BYTES)
#define {upper}_SIGNATURE_BYTES (2 * {upper}_BYTES)
#define {upper}_MAX_DER_BYTES {2 * size + (8 if size < 64 else 9)}

/* Fails only if randombytes does. */
int {name}_key_pair(uint8_t {point}, uint8_t {key});

/* Refuses a secret key that is out of range. */
int {name}_public_key(uint8_t {point}, const uint8_t {key});

/* Takes 2 or 3, and then x. Refuses an x that is not below p, or not that of a point. */
int {name}_decompress(uint8_t {point},
                    const uint8_t compressed[{upper}_COMPRESSED_BYTES]);

/* Refuses a secret key that is out of range, and a peer's key that is not a point of the curve with
 * coordinates below p. The secret is an x-coordinate, and not uniform: put it through a key
 * derivation function. */
int {name}_shared_secret(uint8_t shared[{upper}_BYTES], const uint8_t peer_key[{upper}_POINT_BYTES],
                       const uint8_t {key});

/* The digest may have any size, and as many of its leftmost bits count as the order has. The nonce
 * is that of RFC 6979 with SHA-{curve.hash_bits}. `rnd` is 32 fresh bytes as its additional input,
 * or NULL for none; a weak generator does no harm. Refuses a secret key that is out of range. */
int {name}_sign_digest(uint8_t {signature}, const uint8_t *digest,
                     size_t digest_size, const uint8_t {key}, const uint8_t *rnd);

/* Returns 0 if the signature is valid. Its time depends on its inputs, which count as public. */
int {name}_verify_digest(const uint8_t {signature}, const uint8_t *digest,
                       size_t digest_size, const uint8_t {point});

/* Returns the size, which is at most {upper}_MAX_DER_BYTES. */
size_t {name}_signature_to_der(uint8_t *der, const uint8_t {signature});

/* Refuses all but strict DER with nothing after it, and an r or s that is out of range. */
int {name}_signature_from_der(uint8_t {signature}, const uint8_t *der,
                            size_t size);

#ifdef __cplusplus
}}
#endif
"""
