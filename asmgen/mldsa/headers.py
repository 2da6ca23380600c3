"""Each set's parameters and its public header."""

from asmgen.mldsa.ring import Set


def parameters(s: Set) -> str:
    values = {
        "K": s.k,
        "L": s.l,
        "ETA": s.eta,
        "ETA_BITS": s.eta_bits,
        "TAU": s.tau,
        "GAMMA1_BITS": s.gamma1_bits,
        "GAMMA2": f"INT32_C({s.gamma2})",
        "STEPS": f"{s.steps} /* (q - 1) / (2 gamma2) */",
        "W1_BITS": s.w1_bits,
        "OMEGA": s.omega,
        "HASH_BYTES": f"{s.hash_bytes} /* of the commitment */",
    }
    lines = "".join(f"#define MLDSA_{name} {value}\n" for name, value in values.items())
    return f"""
#include "{s.name}.h"

#define MLDSA(name) {s.name}_##name
#define MLDSA_NAME "ML-DSA-{s.size}"
{lines}"""


def public(s: Set) -> str:
    name, upper = s.name, s.name.upper()
    return f"""
/* ML-DSA-{s.size} (FIPS 204), without a random generator.
 *
 * Buffers may have any alignment, and an output must not overlap another buffer. Each int is 0 or
 * -1. Every function wipes the stack that it used. The time of key generation and signing depends
 * only on what is rejected. Signing never reads the signature's buffer, and writes to it only once
 * the signature has been accepted. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {{
#endif

#define {upper}_PUBLIC_KEY_BYTES {32 + 320 * s.k}
#define {upper}_SECRET_KEY_BYTES {128 + 32 * (s.eta_bits * (s.k + s.l) + 13 * s.k)}
#define {upper}_SIGNATURE_BYTES {s.hash_bytes + 32 * (s.gamma1_bits + 1) * s.l + s.omega + s.k}

/* ML-DSA.KeyGen_internal. The seed must be secret and uniform. */
void {name}_keypair_from_seed(uint8_t *pk, uint8_t *sk, const uint8_t seed[32]);

/* `rnd` is 32 fresh random bytes, or NULL for the deterministic variant. Signing fails for a
 * context of more than 255 bytes. It also fails, and clears the signature, for a key whose s1 or s2
 * is out of range or with which every attempt is rejected. */
int {name}_sign(uint8_t *signature, const uint8_t *message, size_t size, const uint8_t *context,
                 size_t context_size, const uint8_t *sk, const uint8_t *rnd);
int {name}_verify(const uint8_t *signature, const uint8_t *message, size_t size,
                   const uint8_t *context, size_t context_size, const uint8_t *pk);

/* The same in two steps, so that the message can be hashed elsewhere. */
int {name}_mu(uint8_t mu[64], const uint8_t *message, size_t size, const uint8_t *context,
               size_t context_size, const uint8_t *pk);
int {name}_sign_mu(uint8_t *signature, const uint8_t mu[64], const uint8_t *sk,
                    const uint8_t *rnd);
int {name}_verify_mu(const uint8_t *signature, const uint8_t mu[64], const uint8_t *pk);

#ifdef __cplusplus
}}
#endif
"""
