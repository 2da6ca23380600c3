"""The generated files of X448 and Ed448."""

from functools import partial

from asmgen import api
from asmgen.bignum.lookup import LookUp
from asmgen.curve448 import inversion, projective, routines, small_field
from asmgen.curve448.curve import A24, BASE, BASE_U, L, P
from asmgen.curve448.field import Field
from asmgen.curve448.products import HALF, WORDS, Tiling
from asmgen.curves import comb, edwards, headers, kernels, ladder, small
from asmgen.curves.calls import Calls
from asmgen.curves.subroutines import Routines
from asmgen.m4 import Function
from asmgen.text import Job, assembly_file, words

GENERATOR, FOLDER = "asmgen/curve448", "families/curve448/generated"

# Narrow tiles leave registers for the pointers.
BY_POINTER = partial(Field, tiling=Tiling((4, 3), (4, 3), (4, 4)))
SQUARING = partial(Field, tiling=Tiling(square=(6, 3, 5)))
IN_LADDER = partial(Field, tiling=Tiling((4, 3), (3, 4), (5, 3), (6, 3, 5)))

SHAPE, SMALL_SHAPE = comb.Shape(6, 5, 15), comb.Shape(3, 4, 38)
NEGATION = edwards.Negation(at=HALF, amount=1)
LOOK_UP = edwards.SignedLookUp(3 * WORDS, SHAPE.entries, negation=NEGATION)
SMALL_LOOK_UP = LookUp(2 * WORDS, SMALL_SHAPE.entries, width=HALF, is_rolled=True)

FIELD = """
Arithmetic modulo p = 2^448 - 2^224 - 1, on 14 words that may hold any number.
Arguments are word-aligned; an output may be the same as an input, but not overlap it in part.
No branch or address depends on an element.
"""

GROUP = "The group law, and the look-up in a comb. No branch or address depends on a secret."

LOOSE = """
The loose_ routines are private. They take pointers to elements of 15 words in r0 and up, keep no
register, and use the bottom of the caller's frame. An output may be the same as an input.
"""


def _in_folder(files: dict[str, str]) -> dict[str, str]:
    return {f"{FOLDER}/{name}": text for name, text in files.items()}


def _basic() -> list[Function]:
    function = partial(kernels.function, "fe448", BY_POINTER)
    return [
        *kernels.basic("fe448", BY_POINTER, "mul", "sub"),
        kernels.special_case("fe448", "sqr", "mov.w r2, r1", "mul"),
        function("scale_add", lambda f, a, b, factor: f.scale_add(f.at(a), factor, f.at(b))),
        kernels.special_case("fe448", "add", "mov.w r3, #1", "scale_add"),
        function("tighten", lambda f, a, *_: f.loose_at(a)),
    ]


def _scale_z(loose: Routines) -> Function:
    f = Calls()
    f.finished({"z": f.multiply(f.argument("z", is_tight=False), f.argument("factor"))})
    contract = "void curve448_scale_z(edwards_point *p, const fe *z)\n  Z = Z z"
    return loose.caller("curve448_scale_z", contract, f, {"z": 2 * loose.size}, {"factor": 0})


def field() -> dict[str, str]:
    loose = routines.compiled()
    group = [edwards.small(f"curve448_{n}", n, Calls(), loose, WORDS) for n in edwards.CONTRACTS]
    group += _scale_z(loose), LOOK_UP.function("curve448_look_up")
    file = partial(assembly_file, GENERATOR)
    return _in_folder(
        {
            "curve448_field_m4.S": file(FIELD, *_basic()),
            "curve448_sqr_times_m4.S": file(FIELD, kernels.sqr_times("fe448", SQUARING)),
            "curve448_invert_m4.S": file(inversion.ABOUT, inversion.function()),
            "curve448_edwards_m4.S": file(GROUP + LOOSE, *group, loose.text),
        }
    )


def x448_ladder() -> dict[str, str]:
    steps = ladder.xdh(A24).fused("curve448_ladder_steps", IN_LADDER, 448)
    return _in_folder({"x448_ladder_m4.S": assembly_file(GENERATOR, ladder.ABOUT, steps)})


def small_folders() -> dict[str, str]:
    own, file = small_field.routines(), partial(assembly_file, GENERATOR)
    about, parts = small.assembly("fe448", small_field.PREFIX, own, "mul", "scale_add", "sub")
    step = ladder.xdh(A24).small("curve448_ladder_step", Calls(), own)
    group = projective.doubling(own), projective.addition(own)
    return _in_folder(
        {
            "curve448_field_m4small.S": file(FIELD + about, *parts),
            "x448_step_m4small.S": file(ladder.ABOUT, step),
            "ed448_group_m4small.S": file(GROUP, *group, SMALL_LOOK_UP.function("ed448_look_up")),
        }
    )


def _small_combs() -> str:
    tables = list(comb.multiples(BASE, SMALL_SHAPE))
    for point in (point for table in tables for point in table):
        NEGATION.check(words(point.x, WORDS))
    entries = ([words(p.x, WORDS) + words(p.y, WORDS) for p in table] for table in tables)
    return comb.header(GENERATOR, SMALL_SHAPE, map(SMALL_LOOK_UP.stored, entries))


def tables() -> dict[str, str]:
    macros = {
        "CURVE(name)": "curve448_##name",
        "FIELD(name)": "fe448_##name",
        "XDH(name)": "x448_##name",
        "EDDSA(name)": "ed448_##name",
        "EDDSA_NO_CONTEXT": "NULL, 0,",
        "SIGN_HEADER": '"ed448.h"',
        "DH_HEADER": '"x448.h"',
        "XDH_IS_ISOGENOUS": 1,
        "IGNORES_TOP_BIT": 0,
        **NEGATION.macros(),
        **headers.edwards(BASE, 2, A24, BASE_U),
    }
    combs = map(LOOK_UP.stored, edwards.combs(BASE, L, SHAPE, NEGATION))
    return _in_folder(
        {
            "ec_curve.h": headers.curve(GENERATOR, P, L, macros),
            "api_sign.h": api.sign(GENERATOR, "Ed448", 57, 114, 114),
            "x448_api.h": api.dh(GENERATOR, "X448", 56, 56),
            "combs_m4.h": comb.header(GENERATOR, SHAPE, combs),
            "combs_m4small.h": _small_combs(),
            "ec_odd_multiples.h": edwards.odd_multiples(GENERATOR, BASE, L, 32),
        }
    )


JOBS: dict[str, Job] = {
    "curve448": field,
    "x448-ladder": x448_ladder,
    "curve448-small": small_folders,
    "curve448-tables": tables,
}
