"""Each curve's parameters, its public header and its api.h."""

from asmgen.crandall import avr_inversion
from asmgen.crandall.curves import Curve
from asmgen.curves import headers


def parameters(generator: str, curve: Curve) -> str:
    name, y = curve.name, curve.base[1]
    u = (1 + y) * pow(1 - y, -1, curve.p) % curve.p
    macros = {
        "CURVE(name)": f"{name}_##name",
        "FIELD(name)": f"{name}_fe_##name",
        "XDH(name)": f"{name}_##name",
        "DH_HEADER": f'"{name}.h"',
        "XDH_HAS_KEY_PAIR": "",
        "XDH_IS_ISOGENOUS": 0,
        "IGNORES_TOP_BIT": int(curve.ignores_top_bit),
        "PRIME_LESS": curve.c,
        "INVERSION_BATCHES": avr_inversion.batches(curve),
        **curve.negation.macros(),
        **headers.edwards(curve.point, curve.cleared, curve.a24, u),
    }
    if name == "x25519":
        macros |= {
            "EDDSA(name)": "ed25519_##name",
            "EDDSA_NO_CONTEXT": "",
            "SIGN_HEADER": '"ed25519.h"',
            "ROOT_OF_MINUS_ONE": headers.number(pow(2, (curve.p - 1) // 4, curve.p), curve.p),
        }
    return headers.curve(generator, curve.p, curve.order, macros)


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
