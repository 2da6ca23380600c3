"""The generated files of each curve."""

from functools import partial

from asmgen import api
from asmgen.bignum.lookup import LookUp
from asmgen.crandall import avr, curve25519, headers
from asmgen.crandall.curves import CURVES, Curve
from asmgen.crandall.field import Field
from asmgen.curves import comb, edwards, kernels, ladder
from asmgen.curves.calls import CallsWithSums
from asmgen.text import Job, assembly_file, c_file

GENERATOR = "asmgen/crandall"


def _assembly(curve: Curve, look_up: LookUp) -> str:
    name, field, prefix = curve.name, partial(Field, curve=curve), f"{curve.name}_fe"
    of_c = kernels.as_routines(prefix, curve.words)
    about = f"""
{curve.title}: arithmetic modulo p = 2^{curve.bits} - {curve.c}.
An element is {curve.words} words that may hold any number.
Arguments are word-aligned; an output may be the same as an input, but not overlap it in part.
No branch or address depends on a secret.
"""
    return assembly_file(
        GENERATOR,
        about,
        *kernels.basic(prefix, field, "mul", "sqr", "add", "sub"),
        edwards.fused(f"{name}_add", "add", field),
        edwards.small(f"{name}_double", "double", CallsWithSums(), of_c, curve.words),
        look_up.function(f"{name}_look_up"),
    )


def files(curve: Curve) -> dict[str, str]:
    def combs(shape: comb.Shape, look_up: LookUp) -> str:
        tables = edwards.combs(curve.point, curve.order, shape, curve.negation)
        return comb.header(GENERATOR, shape, map(look_up.stored, tables))

    signed = edwards.SignedLookUp(3 * curve.words, curve.combs.entries, negation=curve.negation)
    steps = ladder.xdh(curve.a24).fused(
        f"{curve.name}_ladder_steps", partial(Field, curve=curve), curve.bits, curve.words > 8
    )
    texts = {
        "api.h": api.dh(GENERATOR, curve.title, 4 * curve.words, 4 * curve.words),
        f"{curve.name}.h": c_file(
            GENERATOR, headers.public(curve), guard=f"{curve.name.upper()}_H"
        ),
        "ec_curve.h": headers.parameters(GENERATOR, curve),
        "combs_m4.h": combs(curve.combs, signed),
        "combs_avr.h": combs(
            avr.COMBS[curve.words], LookUp(3 * curve.words, width=4, is_sliced=True)
        ),
        "crandall_avr.S": avr.assembly(GENERATOR, curve),
        "crandall_ladder_m4.S": assembly_file(GENERATOR, ladder.ABOUT, steps),
        "crandall_m4.S": _assembly(curve, signed),
    }
    return {
        f"families/crandall/generated/{curve.name}/{name}": text for name, text in texts.items()
    }


JOBS: dict[str, Job] = {curve.name: partial(files, curve) for curve in CURVES}
JOBS["curve25519"] = curve25519.files
