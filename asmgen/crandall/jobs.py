"""The generated files of each curve."""

from functools import partial

from asmgen.bignum.lookup import LookUp
from asmgen.crandall import avr, headers
from asmgen.crandall.curves import CURVES, Curve
from asmgen.crandall.field import Field
from asmgen.curves import comb, edwards, kernels, ladder
from asmgen.curves.calls import CallsWithSums
from asmgen.text import Job, assembly_file, c_file

GENERATOR = "asmgen/crandall"


def _assembly(curve: Curve, look_up: LookUp) -> str:
    name, field, prefix = curve.name, partial(Field, curve=curve), f"{curve.name}_fe"
    function, of_c = (
        partial(kernels.function, prefix, field),
        kernels.as_routines(prefix, curve.words),
    )
    about = f"""
{curve.title}: arithmetic modulo p = 2^{curve.bits} - {curve.c}.
An element is {curve.words} words that may hold any number.
Arguments are word-aligned; an output may be the same as an input, but not overlap it in part.
No branch or address depends on a secret.
"""
    return assembly_file(
        GENERATOR,
        about,
        function("mul", lambda f, a, b, _: f.multiply(f.at(a), f.at(b))),
        kernels.special_case(prefix, "sqr", "mov.w r2, r1", "mul"),
        function("add", lambda f, a, b, _: f.add(f.at(a), f.at(b))),
        function("sub", lambda f, a, b, _: f.subtract(f.at(a), f.at(b))),
        ladder.fused_steps(f"{name}_ladder_steps", field, curve.a24, curve.bits, curve.words > 8),
        edwards.fused(f"{name}_add", "add", field),
        edwards.small(f"{name}_double", "double", CallsWithSums(), of_c, curve.words),
        look_up.function(f"{name}_look_up"),
    )


def files(curve: Curve) -> dict[str, str]:
    def combs(shape: comb.Shape, look_up: LookUp) -> str:
        tables = edwards.combs(curve.point, curve.order, shape, curve.negation)
        return comb.header(GENERATOR, shape, map(look_up.stored, tables))

    signed = edwards.SignedLookUp(3 * curve.words, curve.combs.entries, negation=curve.negation)
    texts = {
        "api.h": c_file(GENERATOR, headers.api(curve), guard="API_H"),
        f"{curve.name}.h": c_file(
            GENERATOR, headers.public(curve), guard=f"{curve.name.upper()}_H"
        ),
        "ec_curve.h": headers.parameters(GENERATOR, curve),
        "combs_m4.h": combs(curve.combs, signed),
        "combs_avr.h": combs(
            avr.COMBS[curve.words], LookUp(3 * curve.words, width=4, is_sliced=True)
        ),
        "crandall_avr.S": avr.assembly(GENERATOR, curve),
        "crandall_m4.S": _assembly(curve, signed),
    }
    return {
        f"families/crandall/generated/{curve.name}/{name}": text for name, text in texts.items()
    }


JOBS: dict[str, Job] = {curve.name: partial(files, curve) for curve in CURVES}
