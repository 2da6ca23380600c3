"""The generated files of each curve."""

from functools import partial

from asmgen.bignum import lookup
from asmgen.crandall import avr, comb, headers, kernels, ladder
from asmgen.crandall.curves import CURVES, Curve
from asmgen.text import Job, assembly_file, c_file

GENERATOR = "asmgen/crandall"


def files(curve: Curve) -> dict[str, str]:
    about = f"""
{curve.title}: arithmetic modulo p = 2^{curve.bits} - {curve.c}.
An element is {curve.words} words that may hold any number.
Arguments are word-aligned; an output may be the same as an input, but not overlap it in part.
No branch or address depends on a secret. s0-s15 are scratch.
"""
    look_up = lookup.function(f"{curve.name}_look_up", 3 * curve.words)
    functions = *kernels.basic(curve), ladder.function(curve), kernels.add_entry(curve), look_up
    texts = {
        "api.h": c_file(GENERATOR, headers.api(curve), guard="API_H"),
        f"{curve.name}.h": c_file(
            GENERATOR, headers.public(curve), guard=f"{curve.name.upper()}_H"
        ),
        "crandall_params.h": c_file(
            GENERATOR, headers.parameters(curve), guard="CRANDALL_PARAMS_H"
        ),
        "crandall_comb_tables.c": c_file(
            GENERATOR, '#include "crandall_comb.h"', comb.tables(curve)
        ),
        "crandall_comb_tables_avr.c": c_file(
            GENERATOR,
            '#include "crandall_comb.h"',
            comb.tables(avr.with_its_combs(curve), for_avr=True),
        ),
        "crandall_avr.S": avr.assembly(GENERATOR, curve),
        "crandall_m4.S": assembly_file(GENERATOR, about, *functions),
    }
    return {
        f"families/crandall/generated/{curve.name}/{name}": text for name, text in texts.items()
    }


JOBS: dict[str, Job] = {curve.name: partial(files, curve) for curve in CURVES}
