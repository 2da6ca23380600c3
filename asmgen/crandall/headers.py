"""Each curve's parameters, its public header and its api.h."""

from asmgen.crandall import avr, avr_inversion
from asmgen.crandall.curves import TEETH, Curve
from asmgen.text import words


def _combs(curve: Curve) -> str:
    return f"#define COMBS {curve.combs}\n#define SPACING {curve.spacing}"


def parameters(curve: Curve) -> str:
    (above, below), y = curve.a24, curve.base[1]
    u = words((1 + y) * pow(1 - y, -1, curve.p) % curve.p, curve.words)
    base = ", \\\n     ".join(
        ", ".join(f"{w:#010x}" for w in u[k : k + 4]) for k in range(0, len(u), 4)
    )
    return f"""
#include "{curve.name}.h"

#define CURVE(name) {curve.name}_##name

/* p = 2^PRIME_BITS - PRIME_LESS. A scalar has bit PRIME_BITS - 1 set, and its lowest cleared. */
#define PRIME_BITS {curve.bits}
#define PRIME_LESS {curve.c}
#define CLEARED_BITS {curve.cleared}
#define IGNORES_TOP_BIT {int(curve.ignores_top_bit)} /* of a public key */

/* The Montgomery curve has (A + 2) / 4 = A24_ABOVE / A24_BELOW. */
#define A24_ABOVE {above}UL
#define A24_BELOW {below}UL
#define BASE_U \\
    {{{base}}}

#ifdef __AVR__
{_combs(avr.with_its_combs(curve))}
#define INVERSION_BATCHES {avr_inversion.batches(curve)}
#else
{_combs(curve)}
#endif
#define TEETH {TEETH}
#define COMB_IS_ISOGENOUS {int(curve.a == 1)}
"""


def public(curve: Curve) -> str:
    name, size = curve.name, f"{curve.name.upper()}_BYTES"
    indent = " " * len(f"int {name}_shared_secret(")
    return f"""
/* {curve.status}
 *
 * A secret key is any {4 * curve.words} random bytes.
 * Buffers may have any alignment, and may overlap. No branch or address depends on a secret, and
 * each function wipes the stack that it used.
 *
 * In the avr folder, a call that interrupts another of this curve's returns -1 and zeros. */
#include <stdint.h>

#ifdef __cplusplus
extern "C" {{
#endif

#define {size} {4 * curve.words}

/* Returns 0, or -1 if randombytes fails. */
int {name}_key_pair(uint8_t public_key[{size}], uint8_t secret_key[{size}]);

/* Returns 0. */
int {name}_public_key(uint8_t public_key[{size}], const uint8_t secret_key[{size}]);

/* Takes any bytes as the peer's key: values of p or more, and points on the twist. Returns 0, or -1
 * if the shared secret is all zero, which a peer's key of low order brings about. The secret is not
 * uniform: put it through a key derivation function. */
int {name}_shared_secret(uint8_t shared[{size}], const uint8_t peer_key[{size}],
{indent}const uint8_t secret_key[{size}]);

#ifdef __cplusplus
}}
#endif
"""


def api(curve: Curve) -> str:
    return f"""
#define CRYPTO_ALGNAME "{curve.title}"
#define CRYPTO_PUBLICKEYBYTES {4 * curve.words}
#define CRYPTO_SECRETKEYBYTES {4 * curve.words}
#define CRYPTO_BYTES {4 * curve.words}

/* Returns non-zero if randombytes does. */
int crypto_dh_keypair(unsigned char *pk, unsigned char *sk);

/* Returns non-zero if the shared secret is all zero. */
int crypto_dh(unsigned char *out, const unsigned char *pk, const unsigned char *sk);
"""
