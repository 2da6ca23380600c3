"""What only Curve25519 has: the small folders, and Ed25519."""

from collections.abc import Sequence
from functools import partial

from asmgen import api
from asmgen.bignum.lookup import LookUp
from asmgen.bignum.products import Columns, tiles
from asmgen.crandall.curves import CURVES
from asmgen.crandall.field import Field
from asmgen.curves import comb, edwards, kernels, ladder, small
from asmgen.curves.calls import Calls
from asmgen.curves.field import Element, listed
from asmgen.curves.subroutines import Routines
from asmgen.m4 import Value
from asmgen.text import assembly_file

GENERATOR, FOLDER = "asmgen/crandall", "families/crandall/generated/x25519"
CURVE, PREFIX, WORDS = CURVES[0], "small25519", 8
FIELD = partial(Field, curve=CURVE)
SMALL_COMBS = comb.Shape(4, 4, 16)
SMALL_LOOK_UP = LookUp(3 * WORDS, SMALL_COMBS.entries, width=WORDS, is_rolled=True)

ABOUT = """
Arithmetic modulo p = 2^255 - 19, on 8 words that may hold any number. Arguments are word-aligned.
No branch or address depends on an element.
"""
GROUP = "The group law of Ed25519. No branch or address depends on a secret."


def _multiplication(f: Field, a: Value, b: Value) -> Sequence[Value]:
    product = Columns(f.block, 2 * WORDS)
    product.multiply(tiles(f.at(a).word, (4, 4), f.at(b).word, WORDS), fresh=3)
    return product.words()


def _squaring(f: Field, a: Value, _: Value) -> Sequence[Value]:
    product = Columns(f.block, 2 * WORDS)
    product.square(f.at(a).word, (4, 4))
    return product.words()


def _reduction(f: Field, words: list[Value]) -> Element:
    return f.scale_add(listed(words[WORDS:]), f.wrap, listed(words[:WORDS]))


def _routines() -> Routines:
    bodies = {
        **small.products(PREFIX, FIELD, {"mul": _multiplication, "sqr": _squaring}, _reduction),
        "scale_add": small.body(FIELD, lambda f, a, b, by: f.scale_add(f.at(a), by, f.at(b))),
        "sub": small.body(FIELD, kernels.BASIC["sub"]),
    }
    return small.routines(PREFIX, 4 * WORDS, bodies)


def files() -> dict[str, str]:
    own, file = _routines(), partial(assembly_file, GENERATOR)
    about, parts = small.assembly("x25519_fe", PREFIX, own, "mul", "scale_add", "sub")
    step = ladder.xdh(CURVE.a24).small("x25519_ladder_step", Calls(), own)
    group = [
        edwards.small(f"x25519_{name}", name, Calls(), own, WORDS) for name in ("double", "add")
    ]
    fast = [
        edwards.fused("x25519_double_fused", "double", FIELD),
        edwards.fused("x25519_subtract", "subtract", FIELD),
        kernels.sqr_times("x25519_fe", FIELD),
    ]
    tables = edwards.combs(CURVE.point, CURVE.order, SMALL_COMBS, CURVE.negation)
    multiples = partial(edwards.odd_multiples, GENERATOR, CURVE.point, CURVE.order)
    texts = {
        "api_sign.h": api.sign(GENERATOR, "Ed25519", 32, 64, 64),
        "curve25519_field_m4small.S": file(ABOUT + about, *parts),
        "x25519_step_m4small.S": file(ladder.ABOUT, step),
        "ed25519_m4.S": file(GROUP, *fast),
        "ed25519_m4small.S": file(GROUP, *group, SMALL_LOOK_UP.function("x25519_read_entry")),
        "combs_m4small.h": comb.header(GENERATOR, SMALL_COMBS, map(SMALL_LOOK_UP.stored, tables)),
        "odd_multiples_m4.h": multiples(64),
        "odd_multiples_m4small.h": multiples(4),
    }
    return {f"{FOLDER}/{name}": text for name, text in texts.items()}
