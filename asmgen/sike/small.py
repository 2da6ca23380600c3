"""The products of the m4small folders, as loops of rows. They compute what m4's do.

Two local routines do the multiplying, in their caller's frame: `product` and `reduction`. The
kernels around them put an operand where the rows stream from, and take the result away.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from asmgen.bignum.rows import CURSOR, WORD, Rows, clear, copy, listed
from asmgen.bignum.words import Words, added, once
from asmgen.field import compact
from asmgen.field.montgomery import Field, Writer
from asmgen.m4 import REGISTERS, Code, Function, Place, compile_block, kernel
from asmgen.m4.function import section
from asmgen.text import assembly_file, words

GENERATOR = "asmgen/sike"
ABOUT = """
Arithmetic modulo p = {:#x}
in little flash, as sike_field.h describes it. No branch or address depends on the data.
"""
PUSHED = 8  # bytes, by a local routine
C, A = Place("sp", 0), Place("sp", 4)  # where a kernel keeps its first two arguments
FACTOR, STREAM = Place("sp", 8), 12


def _at(offset: int, word: int = 0) -> Place:
    return Place("sp", offset + 4 * word)


@dataclass(frozen=True)
class Products:
    """A frame has the arguments, the stream, the upper words of p + 1, the sum t, and two numbers
    that a kernel sets aside."""

    field: Field

    @property
    def width(self) -> int:
        return 4 if self.field.n == 16 else 5

    @property
    def padded(self) -> int:
        """The words of a number that is held: whole strips, with zeros at the top."""
        return -(-self.field.n // self.width) * self.width

    @property
    def multiple(self) -> int:
        return STREAM + 4 * self.field.n

    def t(self, column: int = 0) -> int:
        """Zeros below it make the reduction whole strips too."""
        return self.multiple + 4 * (self.padded - self.field.zeros + column)

    def aside(self, k: int) -> int:
        return self.t(self.field.n + (k + 1) * self.padded)

    def _rows(self, stream: int) -> Rows:
        return Rows(PUSHED + stream, self.field.n, self.width)

    def _routine(self, name: str, about: str, lines: Sequence[str]) -> str:
        enter = [f"push.w {{{WORD}, lr}}", ".cfi_def_cfa_offset 8", ".cfi_rel_offset lr, 4"]
        body = [*enter, *lines, f"pop.w {{{WORD}, pc}}"]
        return section(f"sike_{name}", [about, "It keeps no register."], body, is_global=False)

    def routines(self) -> list[str]:
        n, zeros = self.field.n, self.field.zeros
        run = self._rows(STREAM)
        product = [
            f"addw {CURSOR}, sp, #{PUSHED + self.t()}",
            "1:",
            f"ldm.w {WORD}!, {listed(run.held)}",
            f"str.w {WORD}, [sp, #0]",
            *run.start(0),
            *run.rows(1),
            f"ldr.w {WORD}, [sp, #0]",
            *run.store_top(),
            *run.advance(PUSHED + self.t(self.padded)),
            "bne.w 1b",
        ]
        # A word of the quotient is a word of t, which the strip's own rows come too late to change.
        assert zeros >= self.width
        run = self._rows(self.multiple - 4 * zeros)
        reduction = [
            f"addw {CURSOR}, sp, #{PUSHED + self.t(n - self.padded)}",
            f"cmn.w {CURSOR}, #0",
            "1:",
            f"ldm.w {CURSOR}, {listed(run.held)}",
            *run.start(zeros),
            *run.rows(zeros + 1),
            *run.add_top(),
            *run.advance(PUSHED + self.t(n)),
            "bne.w 1b",
        ]
        return [
            run.macro,
            self._routine("product", "t = its lower half + the stream times [r3]", product),
            self._routine("reduction", "The upper half of t = t / R modulo p", reduction),
        ]

    def _pass(self, write: Callable[[Writer], None]) -> list[str]:
        write(w := Writer(self.field))
        code = compile_block(w.block, REGISTERS)
        assert code.frame == 0
        return list(code.lines)

    def _write(self, w: Writer, *numbers: tuple[int, Words]) -> None:
        """To the frame, side by side. Any but the stream is padded."""
        for k in range(self.field.n):
            for offset, number in numbers:
                w.block.write(_at(offset, k), number(k))
        for offset in (offset for offset, _ in numbers if offset != STREAM):
            for k in range(self.field.n, self.padded):
                w.block.write(_at(offset, k), w.block.constant(0))

    def _start(self, w: Writer) -> None:
        """Keeps c and a, and writes the words of p + 1."""
        field = self.field
        w.block.write(C, w.c)
        w.block.write(A, w.a)
        for k, word in enumerate(words(field.p + 1, field.n)[field.zeros :]):
            w.block.write(_at(self.multiple, k), w.block.constant(word))

    def _clear(self) -> list[str]:
        return clear(self.t(self.field.n - self.padded), self.padded)

    def _stream(self, part: int) -> list[str]:
        """A part of a."""
        n = self.field.n
        return [f"ldr.w r1, [sp, #{A.offset}]", *copy(_at(STREAM), Place("r1", 4 * n * part), n)]

    def _times(self, held: int) -> list[str]:
        return [f"addw {WORD}, sp, #{held}", "bl sike_product"]

    def _reduce_to(self, part: int) -> list[str]:
        result = copy(Place("r0", 4 * self.field.n * part), _at(self.t(self.field.n)), self.field.n)
        return ["bl sike_reduction", f"ldr.w r0, [sp, #{C.offset}]", *result]

    def fp_mul(self) -> list[str]:
        def operands(w: Writer) -> None:
            self._start(w)
            self._write(w, (self.aside(0), w.part(w.b)))

        lines = [*self._pass(operands), *self._stream(0), *self._clear()]
        return [*lines, *self._times(self.aside(0)), *self._reduce_to(0)]

    def fp2_sqr(self) -> list[str]:
        """c0 = (a0 - a1) (a0 + a1) and c1 = (2 a0) a1."""

        def operands(w: Writer) -> None:
            a0, a1 = once(w.part(w.a, 0)), once(w.part(w.a, 1))
            self._start(w)
            self._write(
                w,
                (self.aside(0), w.difference(a0, a1, self.field.operand)),
                (STREAM, w.sum_beside_chain(a1, a0)),
                (self.aside(1), w.sum_beside_chain(a0, a0)),
            )

        real = [*self._clear(), *self._times(self.aside(0)), *self._reduce_to(0)]
        imaginary = [*self._clear(), *self._times(self.aside(1)), *self._reduce_to(1)]
        return [*self._pass(operands), *real, *self._stream(1), *imaginary]

    def fp2_prepare(self) -> Writer:
        """A factor is b0, 24p - b0 - b1 and 24p - b0 + b1, each padded."""
        w, n = Writer(self.field), self.field.n
        b0, b1 = once(w.part(w.a, 0)), once(w.part(w.a, 1))
        minus_sum = w.negated(w.sum_beside_chain(b0, b1), 2 * self.field.operand)
        parts = b0, minus_sum, w.plus_multiple(minus_sum, b1, w.block.constant(2))
        for k in range(self.padded):
            for row, part in enumerate(parts):
                word = part(k) if k < n else w.block.constant(0)
                w.block.store(w.c, 4 * (row * self.padded + k), word)
        return w

    def fp2_mul_by(self) -> list[str]:
        """With k = (a0 + a1) b0: c0 = k + (-b0 - b1) a1 and c1 = k + (b1 - b0) a0. The lower half
        of k starts each sum, and its upper half is added after the reduction."""
        n, k = self.field.n, self.aside(0)

        def operands(w: Writer) -> None:
            w.block.write(FACTOR, w.b)
            self._start(w)
            self._write(w, (STREAM, w.sum(w.part(w.a, 0), w.part(w.a, 1))))

        def times(row: int) -> list[str]:
            step = [f"addw {WORD}, {WORD}, #{4 * row * self.padded}"] if row else []
            return [f"ldr.w {WORD}, [sp, #{FACTOR.offset}]", *step, "bl sike_product"]

        def reduce_to(part: int) -> list[str]:
            def write(w: Writer) -> None:
                def upper(offset: int) -> Words:
                    return lambda j: w.block.load("sp", offset + 4 * (n + j))

                w.store(added(w.block, upper(self.t()), upper(k)), part)

            return ["bl sike_reduction", f"ldr.w r0, [sp, #{C.offset}]", *self._pass(write)]

        return [
            *(*self._pass(operands), *self._clear(), *times(0)),
            *copy(_at(k), _at(self.t()), 2 * n),
            *(*self._stream(0), *times(2)),
            "@ c may be a, so a1 is taken before c1 is written",
            *(*self._stream(1), *reduce_to(1)),
            *copy(_at(self.t()), _at(k), n),
            *(*times(1), *reduce_to(0)),
        ]

    def fp2_mul(self) -> Code:
        lines = ["mov.w r4, r0", "mov.w r5, r1", "mov.w r0, sp", "mov.w r1, r2"]
        lines += ["bl sike_fp2_prepare", "mov.w r0, r4", "mov.w r1, r5", "mov.w r2, sp"]
        return Code([*lines, "bl sike_fp2_mul_by"], 4 * 3 * self.padded, 0)


def assembly(field: Field, unrolled: dict[str, Function]) -> str:
    """The sums are those of m4."""
    products, made = Products(field), dict(unrolled)

    def replace(name: str, code: Code, clobbers: Sequence[str] = ()) -> None:
        contract = unrolled[name].contract.partition("\n  calls")[0]
        made[name] = Function(unrolled[name].name, contract, code, clobbers)

    for write in products.fp_mul, products.fp2_sqr, products.fp2_mul_by:
        replace(write.__name__, Code(write(), products.aside(2), 0), REGISTERS)
    replace("fp_sqr", compact.fp_sqr(field, made["fp_mul"]))
    replace("fp2_mul", products.fp2_mul())
    prepare = unrolled["fp2_prepare"]
    made["fp2_prepare"] = kernel(prepare.name, prepare.contract, [products.fp2_prepare().block], ())
    parts: list[Function | str] = [*products.routines(), *made.values()]
    return assembly_file(GENERATOR, ABOUT.format(field.p), *parts, fpu=False)
