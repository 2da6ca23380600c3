"""The generated files of P-521 and K-571."""

from functools import partial

from asmgen.bignum.lookup import LookUp
from asmgen.curves.comb import Shape
from asmgen.sec1 import k571_pmull, k571_tau, p521_kernels, p521_neon
from asmgen.sec1.curves import P521
from asmgen.sec1.p521_products import WORDS
from asmgen.text import Job, assembly_file, words

GENERATOR, FOLDER = "asmgen/sec1", "families/sec1/generated"
P521_COMBS = Shape(7, 5, 15)

ABOUT = """
Arithmetic modulo p = 2^521 - 1, on 17 words, and the look-up in a table of points.
Arguments are word-aligned; an output may be the same as an input, but not overlap it in part.
The arithmetic is straight-line code, and no address depends on a secret.
"""


def p521() -> dict[str, str]:
    functions = [*p521_kernels.functions(), LookUp(2 * WORDS).function("p521_look_up")]
    files = {
        "ec_curve.h": P521.header(GENERATOR, "fe521", {"PRIME_LESS": 1}),
        "p521_m4.S": assembly_file(GENERATOR, ABOUT, *functions),
        "p521_neon.S": p521_neon.assembly(GENERATOR),
        "combs_m4.h": P521.combs(GENERATOR, P521_COMBS, partial(words, count=WORDS)),
        "combs_neon.h": P521.combs(GENERATOR, P521_COMBS, p521_neon.limbs),
    }
    return {f"{FOLDER}/p521/{name}": text for name, text in files.items()}


def k571() -> dict[str, str]:
    return {
        f"{FOLDER}/k571_aarch64.S": k571_pmull.assembly(GENERATOR),
        f"{FOLDER}/k571_tau_tables.c": k571_tau.tables(GENERATOR),
    }


JOBS: dict[str, Job] = {"p521": p521, "k571": k571}
