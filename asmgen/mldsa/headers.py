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
        "EXPANDED_PUBLIC_BYTES": f"{s.name.upper()}_EXPANDED_PUBLIC_KEY_BYTES",
        "EXPANDED_SECRET_BYTES": f"{s.name.upper()}_EXPANDED_SECRET_KEY_BYTES",
    }
    lines = "".join(f"#define MLDSA_{name} {value}\n" for name, value in values.items())
    return f"""
#include "{s.name}.h"

#define MLDSA(name) {s.name}_##name
#define MLDSA_NAME "ML-DSA-{s.size}"
{lines}"""


def public(s: Set) -> str:
    name, upper = s.name, s.name.upper()
    secret_key = 128 + 32 * (s.eta_bits * (s.k + s.l) + 13 * s.k)
    pairs = min((s.k + s.l + 1) // 2, 6)
    return f"""
/* ML-DSA-{s.size} (FIPS 204), without a random generator.
 *
 * Buffers may have any alignment, and an output must not overlap another buffer. Each int is 0 or
 * -1. Every function that handles a secret key, a message or a signature wipes the stack that it
 * used. The time of key generation and signing depends only on what is rejected. Signing never
 * reads the signature's buffer, and writes to it only once the signature has been accepted. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {{
#endif

#define {upper}_PUBLIC_KEY_BYTES {32 + 320 * s.k}
#define {upper}_SECRET_KEY_BYTES {secret_key}
#define {upper}_SIGNATURE_BYTES {s.hash_bytes + 32 * (s.gamma1_bits + 1) * s.l + s.omega + s.k}
#define {upper}_EXPANDED_PUBLIC_KEY_BYTES {68 + 1024 * s.k * (s.l + 1)}
#define {upper}_EXPANDED_SECRET_KEY_BYTES {12 + secret_key + 1024 * (s.k * s.l + pairs)}

/* ML-DSA.KeyGen_internal. The seed must be secret and uniform. */
void {name}_keypair_from_seed(uint8_t *pk, uint8_t *sk, const uint8_t seed[32]);

/* Fails unless s1 and s2 are in range and, with rho, give the key's t0 and tr. That finds damage to
 * any part but K, which only seeds the masks. It takes about as long as key generation. */
int {name}_check_secret_key(const uint8_t *sk);

/* `rnd` is 32 fresh random bytes, or NULL for the deterministic variant. Signing fails for a
 * context of more than 255 bytes. It also fails, and clears the signature, for a key whose s1 or s2
 * is out of range or with which every attempt is rejected. If `rnd` is NULL or all zeros, it does
 * so for any key that fails the check above, since damage could then reveal the key. */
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

/* For a key that is used more than once. An expanded key has the same bytes in every folder and on
 * every processor, so it may be stored, or made on a host. Protect it as you would the key itself.
 * It is fastest at a multiple of four bytes.
 *
 * Any bytes are a public key, so the first returns 0. The second fails, and sets `expanded` to
 * zero, if {name}_check_secret_key would. */
int {name}_expand_public_key(uint8_t *expanded, const uint8_t *pk);
int {name}_expand_secret_key(uint8_t *expanded, const uint8_t *sk);

/* As the plain functions. They also fail if `expanded` does not begin as an expanded key of this
 * set and kind does, and signing fails if the key's checksum shows damage. */
int {name}_sign_expanded(uint8_t *signature, const uint8_t *message, size_t size,
                          const uint8_t *context, size_t context_size, const uint8_t *expanded,
                          const uint8_t *rnd);
int {name}_verify_expanded(const uint8_t *signature, const uint8_t *message, size_t size,
                            const uint8_t *context, size_t context_size, const uint8_t *expanded);
int {name}_sign_mu_expanded(uint8_t *signature, const uint8_t mu[64], const uint8_t *expanded,
                             const uint8_t *rnd);
int {name}_verify_mu_expanded(const uint8_t *signature, const uint8_t mu[64],
                               const uint8_t *expanded);

/* mu of a message that arrives in pieces: call an init, then update for each piece in order, and
 * then final. No buffer has to outlive its call. The members of the state are private. */
typedef struct {{
    uint64_t hash[26];
    uint8_t is_open;
}} {name}_mu_state;

/* The domain is one of these. For HashML-DSA, the pieces are the DER encoding of the hash
 * function's object identifier, and then the digest of the message. */
#define {upper}_PURE 0
#define {upper}_PREHASHED 1

/* They fail for another domain or a context of more than 255 bytes, and then so does final. The
 * second takes an expanded key of either kind. */
int {name}_mu_init({name}_mu_state *state, int domain, const uint8_t *context,
                    size_t context_size, const uint8_t *pk);
int {name}_mu_init_expanded({name}_mu_state *state, int domain, const uint8_t *context,
                             size_t context_size, const uint8_t *expanded);
void {name}_mu_update({name}_mu_state *state, const uint8_t *piece, size_t size);

/* Clears the state. Until the next init, it then fails and sets mu to zero. */
int {name}_mu_final(uint8_t mu[64], {name}_mu_state *state);

#ifdef __cplusplus
}}
#endif
"""
