"""The generated files of P-256, P-384, P-521 and K-571."""

from functools import partial

from asmgen import api
from asmgen.bignum.lookup import LookUp
from asmgen.curves import headers, jacobian, kernels, ladder, small
from asmgen.curves.calls import CallsWithCombinations
from asmgen.curves.comb import Shape
from asmgen.curves.weierstrass import Curve, Limbs
from asmgen.sec1 import k571_pmull, k571_tau, p521_kernels, p521_neon, public
from asmgen.sec1.curves import P256, P256_PRIME, P384, P384_PRIME, P521
from asmgen.sec1.p521_products import WORDS
from asmgen.sec1.solinas import Field, Prime, Tiling
from asmgen.text import Job, assembly_file, c_file, words

GENERATOR, FOLDER = "asmgen/sec1", "families/sec1/generated"
P256_TILING = Tiling((4, 4), 2, (3, 5), early=(5, 5))
P384_TILING = Tiling((5, 4, 3), 0, (6, 3, 3), early=(3, 3))
ODD_MULTIPLES = 64

FIELD = """
Arithmetic modulo the prime of {}, on {} words.
Arguments are word-aligned; an output may be the same as an input, but not overlap it in part.
No branch or address depends on a secret.
"""
GROUP = "The group law in Jacobian coordinates. No branch or address depends on a point."

file = partial(assembly_file, GENERATOR)


def _files(curve: Curve, own: dict[str, str]) -> dict[str, str]:
    name, size, title = curve.name, curve.size, f"P-{curve.name[1:]}"
    texts = {
        f"{name}.h": c_file(GENERATOR, public.header(curve), guard=f"{name.upper()}_H"),
        "api_dh.h": api.dh(GENERATOR, f"ECDH {title}", 1 + 2 * size, size),
        "api_sign.h": api.sign(GENERATOR, f"ECDSA {title}", 1 + 2 * size, size, 2 * size),
    }
    return {f"{FOLDER}/{name}/{path}": text for path, text in (texts | own).items()}


def _in_montgomery_form(prime: Prime) -> Limbs:
    return lambda x: words((x << 32 * prime.words) % prime.p, prime.words)


def montgomery(curve: Curve, prime: Prime, tiling: Tiling, shape: Shape) -> dict[str, str]:
    name, limbs = curve.name, _in_montgomery_form(prime)
    field = partial(Field, prime=prime, tiling=tiling)
    r_squared = headers.number(pow(2, 64 * prime.words, prime.p), prime.p)
    functions = [
        *kernels.basic(f"{name}_fe", field, *kernels.BASIC),
        jacobian.fused(f"{name}_add", "add", field),
        LookUp(2 * prime.words, shape.entries, width=prime.words // (prime.words // 6)).function(
            f"{name}_look_up"
        ),
    ]
    steps = ladder.CO_Z.fused(
        f"{name}_ladder_steps", field, 32 * prime.words, has_spare_words=curve != P256
    )
    texts = {
        "ec_curve.h": curve.header(GENERATOR, f"{name}_fe", {"PRIME_R2": r_squared}),
        f"{name}_m4.S": file(FIELD.format(name, prime.words), *functions),
        f"{name}_ladder_m4.S": file(ladder.ABOUT, steps),
        f"{name}_double_m4.S": file(GROUP, jacobian.fused(f"{name}_double_fused", "double", field)),
        "combs_m4.h": curve.combs(GENERATOR, shape, limbs),
        "ec_odd_multiples.h": curve.odd_multiples(GENERATOR, ODD_MULTIPLES, limbs),
    }
    return _files(curve, texts)


def p256_small() -> dict[str, str]:
    field, shape = partial(Field, prime=P256_PRIME, tiling=P256_TILING), Shape(4, 4, 16)
    bodies = {name: small.body(field, write) for name, write in kernels.BASIC.items()}
    own = small.routines("small256", 32, bodies)
    about, parts = small.assembly("p256_fe", "small256", own, *bodies)
    parts += [
        jacobian.small(f"p256_{n}", n, CallsWithCombinations(), own) for n in jacobian.CONTRACTS
    ]
    parts.append(LookUp(16, shape.entries, width=8, is_rolled=True).function("p256_look_up"))
    step = ladder.CO_Z.small("p256_ladder_step", CallsWithCombinations(), own)
    texts = {
        "p256_m4small.S": file(FIELD.format("p256", 8) + about, *parts),
        "p256_step_m4small.S": file(ladder.ABOUT, step),
        "odd_multiples_m4small.h": P256.odd_multiples(
            GENERATOR, 8, _in_montgomery_form(P256_PRIME)
        ),
        "combs_m4small.h": P256.combs(GENERATOR, shape, _in_montgomery_form(P256_PRIME)),
    }
    return {f"{FOLDER}/p256/{path}": text for path, text in texts.items()}


def p521() -> dict[str, str]:
    functions = [*p521_kernels.functions(), LookUp(2 * WORDS).function("p521_look_up")]
    shape, limbs = Shape(7, 5, 15), partial(words, count=WORDS)
    texts = {
        "ec_curve.h": P521.header(GENERATOR, "fe521", {"PRIME_LESS": 1}),
        "p521_m4.S": file(FIELD.format("p521", WORDS), *functions),
        "p521_neon.S": p521_neon.assembly(GENERATOR),
        "combs_m4.h": P521.combs(GENERATOR, shape, limbs),
        "combs_neon.h": P521.combs(GENERATOR, shape, p521_neon.limbs),
        "ec_odd_multiples.h": P521.odd_multiples(GENERATOR, ODD_MULTIPLES, limbs),
    }
    return _files(P521, texts)


def k571() -> dict[str, str]:
    return {
        f"{FOLDER}/k571_aarch64.S": k571_pmull.assembly(GENERATOR),
        f"{FOLDER}/k571_tau_tables.c": k571_tau.tables(GENERATOR),
    }


JOBS: dict[str, Job] = {
    "p256": partial(montgomery, P256, P256_PRIME, P256_TILING, Shape(13, 5, 4)),
    "p256-small": p256_small,
    "p384": partial(montgomery, P384, P384_PRIME, P384_TILING, Shape(11, 5, 7)),
    "p521": p521,
    "k571": k571,
}
