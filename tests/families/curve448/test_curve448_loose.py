"""The generator's loose arithmetic, which the ladder and the group law have inside them. Their own
inputs would meet its corners about once in 2^200 times, so here it gets functions of its own."""

import random
import shutil

import pytest
from curve448_cases import CORNERS, X448, Raw, W, any_form, call, element
from curve448_model import P, encoded
from support import ROOT, library

from asmgen.curve448 import routines
from asmgen.curve448.field import Field
from asmgen.m4 import REGISTERS, Block, Code, Function, kernel
from asmgen.text import assembly_file

pytestmark = pytest.mark.slow

TOPS = [0, 0, 1, 2, 3, 7, 2**17, 2**20 - 1]

OF_THE_LADDER = {
    "multiply_add": lambda f, a, b, c: f.multiply_tight(f.loose_at(a), f.at(b), f.loose_at(c)),
    "square_add": lambda f, a, b, _: f.square_tight(f.at(a), f.loose_at(b)),
    "subtract_twice": lambda f, a, b, _: f.subtract_twice(f.at(a), f.loose_at(b)),
}


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    compiled = routines.compiled()
    parts = [compiled.text]
    for name in routines.ROUTINES:
        body = Code([f"bl loose_{name}"], compiled.scratch, 0)
        parts.append(Function(f"call_loose_{name}", name, body, clobbers=REGISTERS))
    for name, write in OF_THE_LADDER.items():
        field = Field(block := Block(), routines.TILING)
        out, *inputs = (block.argument(f"r{k}") for k in range(4))
        field.store(out, write(field, *inputs))
        parts.append(kernel(f"call_loose_{name}", name, [block], fpu=()))
    folder = tmp_path_factory.mktemp("loose") / X448["m4small"]
    shutil.copytree(ROOT / X448["m4small"], folder)
    (folder / "loose.S").write_text(assembly_file("a test", "", *parts))
    return library(folder)


def run(board, name, *elements, factor=0):
    inputs = [Raw(encoded(a, 60)) for a in elements]
    return call(board, f"call_loose_{name}", *inputs, Raw(factor), size=60)


def loose(rng, low=None):
    low = rng.choice([element(rng), rng.choice(CORNERS)]) if low is None else low
    return low + rng.choice(TOPS) * rng.choice([W * W, P])


@pytest.mark.parametrize(("name", "sign"), [("add", 1), ("subtract", -1)])
def test_sums_and_differences_are_tight(board, name, sign):
    rng = random.Random(name)
    for _ in range(5000):
        a = loose(rng)
        to_a_corner = any_form(rng, sign * (rng.choice([element(rng), rng.choice(CORNERS)]) - a))
        b = rng.choice([loose(rng), to_a_corner + rng.choice(TOPS) * P])
        result = run(board, name, a, b)
        assert result < W * W and result % P == (a + sign * b) % P, (hex(a), hex(b))


def test_products_and_their_top_words(board):
    rng = random.Random(1)
    pairs = [(a + top * W * W, b) for a in CORNERS[::3] for b in CORNERS for top in (0, TOPS[-1])]
    for a, b in pairs + [(loose(rng), element(rng)) for _ in range(2000)]:
        result = run(board, "multiply", a, b)
        assert result % P == a * b % P and result >> 448 < 3 * (a >> 448) + 8
        if a < W * W:
            assert run(board, "multiply_tight", a, b) == result


def test_squares_and_their_top_words(board):
    rng = random.Random(2)
    for a in CORNERS + [loose(rng) for _ in range(2000)]:
        result = run(board, "square", a)
        assert result % P == a * a % P and result >> 448 < 8


def aimed(rng, rest):
    """A loose addend that takes the rest to a corner, or else any one."""
    result = rng.choice([element(rng), rng.choice(CORNERS)])
    return rng.choice([loose(rng), any_form(rng, result - rest) + rng.choice(TOPS) * P])


def test_products_that_absorb_an_addend(board):
    rng = random.Random(4)
    for _ in range(2000):
        a, b = loose(rng), rng.choice([element(rng), rng.choice(CORNERS)])
        c, d = aimed(rng, a * b), aimed(rng, b * b)
        assert run(board, "multiply_add", a, b, c) % P == (a * b + c) % P
        assert run(board, "square_add", b, d) % P == (b * b + d) % P


def test_subtracting_twice(board):
    rng = random.Random(5)
    pairs = [(a, b) for a in CORNERS for b in CORNERS]
    for b in (loose(rng) for _ in range(2000)):
        pairs += [(element(rng), b), (any_form(rng, rng.choice(CORNERS) + 2 * b), b)]
    for a, b in pairs:
        assert run(board, "subtract_twice", a, b) % P == (a - 2 * b) % P, (hex(a), hex(b))


def test_accumulation_is_exact(board):
    rng = random.Random(3)
    for _ in range(500):
        a, b, factor = loose(rng), loose(rng), rng.choice([1, 2])
        assert run(board, "accumulate", a, b, factor=factor) == a * factor + b
