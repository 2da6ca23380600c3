"""The field's functions that C calls."""

from collections.abc import Callable
from functools import partial

from asmgen.bignum.words import Words, from_memory
from asmgen.m4 import Block, Function, Value, kernel
from asmgen.sec1 import p521_products as products
from asmgen.sec1 import p521_sums as sums

MULTIPLY_TILES, FRESH = (6, 6, 5), 3
SQUARE_TILES = (5, 6, 6)

TWO = "const fe *a, const fe *b"


def _kernel(name: str, parameters: str, formula: str, block: Block) -> Function:
    contract = f"void fe521_{name}(fe *c, {parameters})\n  c = {formula}"
    return kernel(f"fe521_{name}", contract, [block])


def _of_two(write: Callable[[Block, Value, Words, Words], None]) -> Block:
    block = Block()
    c, a, b = (block.argument(f"r{k}") for k in range(3))
    write(block, c, from_memory(block, a), from_memory(block, b))
    return block


def _combination() -> Block:
    block = Block()
    c, a, b, factors = (block.argument(f"r{k}") for k in range(4))
    f, g = block.op("ubfx", factors, 0, 8), block.op("ubfx", factors, 8, 8)
    sums.combine(block, c, f, from_memory(block, a), g, from_memory(block, b))
    return block


def functions() -> list[Function]:
    product = _of_two(partial(products.multiply, widths=MULTIPLY_TILES, fresh=FRESH))
    square = _of_two(lambda block, c, a, _: products.square(block, c, a, SQUARE_TILES))
    return [
        _kernel("mul", TWO, "a b mod p; a, b < 2^523; c < 2^522 + 2^516", product),
        _kernel("sqr", "const fe *a", "a^2 mod p; a < 2^523; c < 2^522 + 2^516", square),
        _kernel("add", TWO, "a + b mod p; a, b < 2^523; c < 2^522", _of_two(sums.add)),
        _kernel("sub", TWO, "a - b mod p; a, b, c < 2^523", _of_two(sums.subtract)),
        _kernel(
            "combine_packed",
            f"{TWO}, uint32_t factors",
            "f a - g b mod p, where factors = f + 256 g; f, g < 256; a, b, c < 2^523",
            _combination(),
        ),
    ]
