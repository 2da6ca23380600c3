"""The functions of a Montgomery field, as an assembly file and its header."""

import functools
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from asmgen.bignum.products import split, split_evenly
from asmgen.bignum.words import Words, added, doubled, once, subtracted
from asmgen.field import compact, factors
from asmgen.field.compact import SQUARINGS
from asmgen.field.montgomery import Field, Writer
from asmgen.m4 import Block, Function, Loop, kernel, loop
from asmgen.text import assembly_file, c_file, words

GENERATOR = "asmgen/field"


def fp_mul(w: Writer) -> None:
    w.reduce_and_store(w.accumulate(w.product_tiles(w.part(w.a), w.part(w.b))), 0, 1)


def fp_sqr(w: Writer) -> None:
    w.reduce_and_store(w.square(w.part(w.a)), 0, 1)


def fp2_mul(w: Writer) -> None:
    """With k = (a0 + a1) b0: c0 = k + (-b0 - b1) a1 and c1 = k + (b1 - b0) a0. The signs are in the
    operands, so both products accumulate onto k and nothing of double width is subtracted."""
    block, field = w.block, w.field
    a0, a1, b0, b1 = w.part(w.a, 0), w.part(w.a, 1), w.part(w.b, 0), w.part(w.b, 1)
    block.comment("k = (a0 + a1) b0")
    k = w.multiply(w.product_tiles(w.sum(a0, a1), b0))
    if field.lazy:
        minus_b0 = w.negated(b0, 2 * field.operand)
        minus_b0(field.n - 1)
        minus_sum, difference = subtracted(block, minus_b0, b1), added(block, minus_b0, b1)
    else:
        minus_b0 = w.difference(lambda _: block.constant(0), b0, 1)
        minus_sum, difference = w.difference(minus_b0, b1, 1), w.sum(minus_b0, b1)
    block.comment("k + (-b0 - b1) a1")
    real = w.accumulate(w.product_tiles(minus_sum, a1), k)
    block.comment("k + (b1 - b0) a0")
    imaginary = w.accumulate(w.product_tiles(difference, a0), k)
    w.reduce_and_store(imaginary, 1, 2)
    w.reduce_and_store(real, 0, 2)


def fp2_sqr(w: Writer) -> None:
    """c0 = (a0 - a1) (a0 + a1) and c1 = (2 a0) a1."""
    a0, a1 = w.part(w.a, 0), w.part(w.a, 1)
    w.block.comment("(a0 - a1) (a0 + a1)")
    held = w.difference(a0, a1, w.field.operand, from_table=True)
    real = w.accumulate(w.product_tiles(held, w.sum(a0, a1)))
    w.block.comment("2 a0 a1")
    twice = doubled(w.block, a0) if w.field.lazy else w.sum(a0, a0)
    w.reduce_and_store(w.accumulate(w.product_tiles(twice, a1)), 1, 1)
    w.reduce_and_store(real, 0, 1)


def _parts(
    count: int, compute: Callable[[Writer, Words, Words], Words]
) -> Callable[[Writer], None]:
    def write(w: Writer) -> None:
        for part in range(count):
            w.store(compute(w, w.part(w.a, part), w.part(w.b, part)), part)

    return write


def _add(w: Writer, a: Words, b: Words) -> Words:
    return w.sum(a, b)


def _subtract(w: Writer, a: Words, b: Words) -> Words:
    return w.difference(a, b, w.field.subtrahend)


def fp2_add_sub(w: Writer) -> None:
    """Merged, so that each word is loaded once."""
    block, n = w.block, w.field.n
    total, difference, a, b = w.c, w.a, w.b, block.argument("r3")
    for part in range(2):
        x, y = once(w.part(a, part)), once(w.part(b, part))
        minus, plus = w.difference(x, y, w.field.subtrahend), w.sum_beside_chain(x, y)
        for k in range(n):
            block.store(difference, 4 * (part * n + k), minus(k))
            block.store(total, 4 * (part * n + k), plus(k))


def fp_reduce(w: Writer) -> None:
    w.store(w.reduced(w.part(w.a), None, 1))


def fp_swap(w: Writer) -> None:
    block, first, second, bit = w.block, w.c, w.a, w.b
    mask = block.alu("rsb", bit, 0)
    _, ge = block.with_ge("uadd8", mask, mask)  # sets all four GE flags, or none
    for k in range(w.field.n):
        x, y = block.load(first, 4 * k), block.load(second, 4 * k)
        block.store(first, 4 * k, block.select(ge, y, x))
        block.store(second, 4 * k, block.select(ge, x, y))


@dataclass(frozen=True)
class Kernel:
    name: str
    arguments: str  # outputs, a semicolon, inputs
    formula: str
    bounds: str
    write: Callable[[Writer], None] | None  # or else it is made of loops
    multiplies: bool = False  # in tiles whose widths are to be chosen
    loops: Callable[[Field], Sequence[Loop]] | None = None


def kernels(field: Field, fp2: bool = True) -> list[Kernel]:
    operand, result, subtrahend = (
        f"{m}p" if m > 1 else "p" for m in (field.operand, field.result, field.subtrahend)
    )
    ensures = f"result below {result}"
    product = f"inputs below {operand}; {ensures}"
    add = "a + b below R, not reduced" if field.lazy else "inputs and result below p"
    sub = f"b at most {subtrahend}, giving a - b + {subtrahend} below R" if field.lazy else add
    every = [
        Kernel("fp_mul", "c; a, b", "c = a b / R", f"a b below R p; {ensures}", fp_mul, True),
        Kernel("fp_sqr", "c; a", "c = a^2 / R", product, fp_sqr, True),
        Kernel("fp_add", "c; a, b", "c = a + b", add, _parts(1, _add)),
        Kernel("fp_sub", "c; a, b", "c = a - b", sub, _parts(1, _subtract)),
        Kernel("fp_reduce", "c; a", "c = a", "a below 2p; result below p", fp_reduce),
        Kernel("fp_swap", "a, b; bit", "(a, b) = (b, a) if bit is 1", "bit is 0 or 1", fp_swap),
        Kernel("fp2_mul", "c; a, b", "c = a b / R", product, fp2_mul, True),
        Kernel("fp2_sqr", "c; a", "c = a^2 / R", product, fp2_sqr, True),
        Kernel(
            "fp2_prepare",
            "f; a",
            "f = a, as a factor for fp2_mul_by",
            f"a below {operand}, and apart from f",
            None,
            loops=factors.fp2_prepare,
        ),
        Kernel(
            "fp2_mul_by",
            "c; a, f",
            "c = a f / R",
            f"a below {operand}, c apart from f; {ensures}",
            factors.fp2_mul_by,
        ),
        Kernel("fp2_add", "c; a, b", "c = a + b", add, _parts(2, _add)),
        Kernel("fp2_sub", "c; a, b", "c = a - b", sub, _parts(2, _subtract)),
        Kernel(
            "fp2_add_sub",
            "c, d; a, b",
            "c = a + b and d = a - b",
            f"sum: {add}; difference: {sub}" if field.lazy else add,
            fp2_add_sub,
        ),
    ]
    return [spec for spec in every if fp2 or not spec.name.startswith("fp2")]


def prototype(field: Field, spec: Kernel) -> str:
    outputs, inputs = (names.split(", ") for names in spec.arguments.split("; "))
    size = field.n * (2 if spec.name.startswith("fp2") else 1)

    def array(name: str) -> str:
        return f"uint32_t {name}[{factors.PARTS * field.n if name == 'f' else size}]"

    parameters = [array(name) for name in outputs]
    parameters += ["uint32_t bit" if name == "bit" else f"const {array(name)}" for name in inputs]
    return f"void {field.name}_{spec.name}({', '.join(parameters)})"


def _layouts(n: int) -> set[tuple[int, ...]]:
    """Widths of tiles. Six words pay only if they save a tile, and the first can be narrower."""
    even = split_evenly(n, 5)
    layouts = [split(n, 5), even, [even[-1], *even[:-1]]]
    if n <= 8:  # so few are soon tried
        layouts += [split(n, 5)[::-1], split(n, 6)[::-1]]
    if -(-(n + 1) // 6) < len(even):
        layouts += [split(n, 6), split_evenly(n, 6)]
    return set(map(tuple, layouts))


def _variants(field: Field, spec: Kernel) -> Iterator[Block]:
    assert spec.write
    for widths in sorted(_layouts(field.n)) if spec.multiplies else [()]:
        spec.write(writer := Writer(field, widths))
        yield writer.block


@functools.cache
def _compiled(field: Field, which: int) -> Function:
    spec = kernels(field)[which]
    name = f"{field.name}_{spec.name}"
    if spec.loops:
        return loop.function(name, _contract(field, spec), spec.loops(field))
    return kernel(
        name,
        _contract(field, spec),
        _variants(field, spec),
        range(field.spare_words),
    )


def _contract(field: Field, spec: Kernel) -> str:
    return f"{prototype(field, spec)}\n  {spec.formula}\n  {spec.bounds}"


def functions(
    field: Field, on_fp_mul: Collection[str] = (), plain_factors: bool = False, fp2: bool = True
) -> dict[str, Function]:
    """The squarings that are named in `on_fp_mul` call that, and with `plain_factors` fp2_mul_by
    calls fp2_mul. They are then slower, and far smaller."""
    plain_factors = plain_factors or not factors.fit(field)
    made: dict[str, Function] = {}
    for which, spec in enumerate(kernels(field, fp2)):
        name, contract = f"{field.name}_{spec.name}", _contract(field, spec)
        if spec.name in on_fp_mul:
            body = SQUARINGS[spec.name](field, made["fp_mul"])
            made[spec.name] = Function(name, f"{contract}\n  calls {field.name}_fp_mul", body)
        elif plain_factors and spec.name == "fp2_prepare":
            made[spec.name] = kernel(name, contract, [compact.fp2_prepare(field)])
        elif plain_factors and spec.name == "fp2_mul_by":
            body = compact.fp2_mul_by(made["fp2_mul"])
            made[spec.name] = Function(name, f"{contract}\n  calls {field.name}_fp2_mul", body)
        else:
            made[spec.name] = _compiled(field, which)
    return made


def _about(field: Field) -> str:
    return f"""\
Arithmetic modulo p = {field.p:#x}
with R = 2^{32 * field.n}. An element of Fp2 is its real part and then its imaginary part.
Arguments are word-aligned; an output may be the same as an input, but not overlap it in part.
No branch or address depends on the data. No FPU is needed."""


def assembly(field: Field, compiled: dict[str, Function]) -> str:
    return assembly_file(GENERATOR, _about(field), *compiled.values(), fpu=field.spare_words > 0)


def claims(field: Field, fp2: bool) -> str:
    """They name the modulus and the bounds, and nothing of how the code is written."""
    return f'''\
"""What {field.name}.h says of each function. `pkm4 prove DIRECTORY` proves it."""

from proofs.claims.montgomery import Field

P = {field.p:#x}
FIELD = Field("{field.name}", P, is_lazy={field.lazy}, has_fp2={fp2})
CLAIMS = [*FIELD.claims(), FIELD.conversion()]
'''


def header(field: Field, fp2: bool) -> str:
    prefix = field.name.upper()

    def constant(name: str, number: int) -> str:
        return f"#define {prefix}_{name} {{{', '.join(map(hex, words(number, field.n)))}}}\n"

    return c_file(
        GENERATOR,
        "/* " + _about(field).replace("\n", "\n * ") + " */",
        "#include <stdint.h>",
        f"#define {prefix}_WORDS {field.n}",
        "/* Multiplying by R^2 takes a number into Montgomery form, where R stands for one. */\n"
        + constant("P", field.p)
        + constant("R", field.montgomery(1))
        + constant("R_SQUARED", field.montgomery(field.radix)),
        *(f"/* {k.formula}: {k.bounds} */\n{prototype(field, k)};" for k in kernels(field, fp2)),
        guard=f"{prefix}_H",
    )
