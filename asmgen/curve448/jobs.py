"""The generated files of X448 and Ed448."""

from asmgen.curve448 import edwards, inversion, kernels, ladder, lookup, small, small_field, tables
from asmgen.curve448.tables import GENERATOR
from asmgen.text import Job, assembly_file

FOLDER = "families/curve448/generated"

FIELD = """
Arithmetic modulo p = 2^448 - 2^224 - 1, on 14 words that may hold any number.
Arguments are word-aligned; an output may be the same as an input, but not overlap it in part.
No branch or address depends on an element, and the FPU is not used.
"""

SQUARINGS = "Repeated squaring modulo p = 2^448 - 2^224 - 1. It uses s0-s15 as scratch."

INVERSION = "The matrix products of inversion by division steps. The code is straight."

LADDER = """
The steps of X448's ladder. The frame holds the state's five elements, then the arguments, the
bit's number and the spills. The only branch is the loop's, and no address depends on a secret.
"""

EDWARDS = """
The group law of the twisted curve, and the look-up in a comb. No branch or address depends on a
point or an index. It uses s0-s15 as scratch.

The loose_ routines are private. They take pointers to elements of 15 words in r0 and up, keep no
core register, and spill to the bottom of the caller's frame. s13 holds their return address, and
s14 and s15 the caller's pointers. An output may be the same as an input.
"""

SMALL_FIELD = """
Arithmetic modulo p = 2^448 - 2^224 - 1 in little flash, on 14 words that may hold any number. No
branch or address depends on an element, and the FPU is not used.

The small448_ routines are not for C. They take pointers in r0 and up, keep no register, and use the
lowest {scratch} bytes of the caller's frame. An output may be the same as an input.
"""

SMALL_STEP = "A step of X448's ladder, as calls to curve448_field_m4small.S."

SMALL_GROUP = """
Ed448's group law as calls to curve448_field_m4small.S, and the look-up in a comb. No branch or
address depends on a point or an index.
"""


def field() -> dict[str, str]:
    group = [*edwards.parts(), kernels.tighten(), lookup.function()]
    files = {
        "curve448_field_m4.S": assembly_file(GENERATOR, FIELD, *kernels.basic()),
        "curve448_sqr_times_m4.S": assembly_file(GENERATOR, SQUARINGS, kernels.sqr_times()),
        "curve448_invert_m4.S": assembly_file(GENERATOR, INVERSION, inversion.function()),
        "curve448_edwards_m4.S": assembly_file(GENERATOR, EDWARDS, *group),
    }
    return {f"{FOLDER}/{name}": text for name, text in files.items()}


def x448_ladder() -> dict[str, str]:
    return {f"{FOLDER}/x448_ladder_m4.S": assembly_file(GENERATOR, LADDER, ladder.function())}


def small_folders() -> dict[str, str]:
    routines = small_field.routines()
    group = [small.doubling(), small.addition(), lookup.small_function()]
    about = SMALL_FIELD.format(scratch=routines.scratch)
    files = {
        "curve448_field_m4small.S": assembly_file(GENERATOR, about, *small.field(), routines.text),
        "x448_step_m4small.S": assembly_file(GENERATOR, SMALL_STEP, small.ladder_step()),
        "ed448_group_m4small.S": assembly_file(GENERATOR, SMALL_GROUP, *group),
        "ed448_small_tables.c": tables.small_comb_file(),
    }
    return {f"{FOLDER}/{name}": text for name, text in files.items()}


def multiples() -> dict[str, str]:
    return {
        f"{FOLDER}/curve448_constants.h": tables.constants_file(),
        f"{FOLDER}/curve448_comb_tables.c": tables.comb_file(),
        f"{FOLDER}/ed448_verify_tables.c": tables.odd_multiples_file(),
    }


JOBS: dict[str, Job] = {
    "curve448": field,
    "x448-ladder": x448_ladder,
    "curve448-small": small_folders,
    "curve448-tables": multiples,
}
