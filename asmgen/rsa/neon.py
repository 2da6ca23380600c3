"""Montgomery products of limbs of 28 bits, a few columns at a time.

No column overflows 64 bits, and R is over four times the modulus, so results need no subtraction.
The private operation has a prime in each lane. The public one has two neighbouring columns there.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from asmgen.neon import text
from asmgen.neon.operands import Instruction, Operand, allocated

BITS = 28
X, Y, M, Q, DIAGONAL = "r0", "r1", "r2", "r3", "r12"
MASK, INVERSE, FIRST_SUM = "d16", "d17", 9
Term = tuple[Operand, Operand, str]  # two factors, and the lane of the second if it is a scalar


def limbs(bits: int, multiple: int = 1) -> int:
    return -(-(bits + 2) // (BITS * multiple)) * multiple


class Product(ABC):
    """A *unit* is what one register of sums holds."""

    units_at_once: int
    step: int  # columns in a unit

    def __init__(self, n: int, squares: bool) -> None:
        assert 2 * n << 2 * BITS < 1 << 64
        self.n, self.squares, self.code = n, squares, list[Instruction]()
        self.started: set[int] = set()

    @abstractmethod
    def term(self, column: int, i: int) -> Term | None: ...

    @abstractmethod
    def reduction_term(self, column: int, i: int, is_fresh: bool = False) -> Term | None: ...

    @abstractmethod
    def finish(self, column: int, later: range) -> None:
        """Finds the unit's quotients and adds their products to the block, or stores the result."""

    @abstractmethod
    def carry(self, column: int, is_last: bool) -> None: ...

    def emit(self, line: str, *operands: Operand, defines: bool = False) -> None:
        self.code.append(Instruction(line, operands, defines))

    def sums(self, column: int) -> int:
        return FIRST_SUM + column // self.step % self.units_at_once

    def add(self, column: int, term: Term | None) -> None:
        if term:
            name = "vmlal" if column in self.started else "vmull"
            self.emit(f"{name}.u32 q{self.sums(column)}, d{{0}}, d{{1}}{term[2]}", *term[:2])
            self.started.add(column)

    def _blocks(self) -> Iterator[range]:
        size = self.units_at_once * self.step
        return (range(c, min(c + size, 2 * self.n), self.step) for c in range(0, 2 * self.n, size))

    def lines(self, inverse_at: int) -> list[str]:
        for block in self._blocks():
            for i in range(self.n):
                for column in block:
                    self.add(column, self.term(column, i))
            for i in range(min(block.start, self.n)):
                for column in block:
                    self.add(column, self.reduction_term(column, i))
            for column in (column for column in block if column not in self.started):
                self.emit(f"vmov.i64 q{self.sums(column)}, #0")
            for column in block:
                self.finish(column, range(column, block.stop, self.step))
                if column + self.step < 2 * self.n:
                    self.carry(column, column == block[-1])
                    self.started.add(column + self.step)
        start = f"vmvn.i32 {MASK}, #0xF0000000", f"vldr {INVERSE}, [{M}, #{inverse_at}]"
        return [*start, *allocated(self.code)]

    def store_result(self, column: int, offset: int) -> None:
        self.emit(
            f"vmovn.i64 d{{0}}, q{self.sums(column)}", result := ("result", column), defines=True
        )
        self.emit(f"vand d{{0}}, d{{0}}, {MASK}", result)
        self.emit(f"vstr d{{0}}, [{X}, #{offset}]", result)


class TwoModuli(Product):
    units_at_once, step = 7, 1

    def term(self, column: int, i: int) -> Term | None:
        if not (i if self.squares else 0) <= (j := column - i) < self.n:
            return None
        return (X, 8 * i), (X if self.squares and i == j else Y, 8 * j), ""

    def reduction_term(self, column: int, i: int, is_fresh: bool = False) -> Term | None:
        return ((Q, 8 * i), (M, 8 * (column - i)), "") if column - i < self.n else None

    def finish(self, column: int, later: range) -> None:
        if column >= self.n:
            self.store_result(column, 8 * (column - self.n))
            return
        self.emit(
            f"vmovn.i64 d{{0}}, q{self.sums(column)}", quotient := (Q, 8 * column), defines=True
        )
        self.emit(f"vmul.i32 d{{0}}, d{{0}}, {INVERSE}", quotient)
        self.emit(f"vand d{{0}}, d{{0}}, {MASK}", quotient)
        self.emit(f"vstr d{{0}}, [{Q}, #{8 * column}]", quotient)
        for other in later:
            self.add(other, self.reduction_term(other, column))

    def carry(self, column: int, is_last: bool) -> None:
        name = "vshr" if is_last else "vsra"
        self.emit(f"{name}.u64 q{self.sums(column + 1)}, q{self.sums(column)}, #{BITS}")


class OneModulus(Product):
    """The rows y and m have a zero limb before them and after them."""

    units_at_once, step = 6, 2

    def term(self, column: int, i: int) -> Term | None:
        if not (i if self.squares else -1) <= (j := column - i) < self.n:
            return None
        row = (DIAGONAL, 8 * i) if self.squares and i == j else (Y, 4 * j)
        return row, (X, 4 * (i & ~1)), f"[{i % 2}]"

    def reduction_term(self, column: int, i: int, is_fresh: bool = False) -> Term | None:
        quotient, lane = (("fresh", i), 0) if is_fresh else ((Q, 4 * (i & ~1)), i % 2)
        return ((M, 4 * (column - i)), quotient, f"[{lane}]") if column - i < self.n else None

    def finish(self, column: int, later: range) -> None:
        low = 2 * self.sums(column)
        within = f"vsra.u64 d{low + 1}, d{low}, #{BITS}"
        if column >= self.n:
            self.emit(within)
            self.store_result(column, 4 * (column - self.n))
            return
        for half, i in enumerate((column, column + 1)):
            self.emit(f"vmul.i32 d{{0}}, d{low + half}, {INVERSE}", ("fresh", i), defines=True)
            self.emit(f"vand d{{0}}, d{{0}}, {MASK}", ("fresh", i))
            self.emit(f"vstr s{{s}}, [{Q}, #{4 * i}]", ("fresh", i))
            for other in later:
                self.add(other, self.reduction_term(other, i, is_fresh=True))
            if not half:
                self.emit(within)

    def carry(self, column: int, is_last: bool) -> None:
        following = self.sums(column + 2)
        if is_last:
            self.emit(f"vmov.i64 q{following}, #0")
        self.emit(f"vsra.u64 d{2 * following}, d{2 * self.sums(column) + 1}, #{BITS}")


def _combine(name: str) -> str:
    """The conversions' rows of words are too short-lived for limbs, so this uses UMAAL."""
    lines = ["push {r4-r11}", "ldr r12, [sp, #32]", "ldr r4, [sp, #36]", "mov r5, #0", "1:"]
    lines += ["ldm r0, {r6, r7}", "ldm r2!, {r8, r9}", "mov r10, #0", "mov r11, #0"]
    lines += ["umaal r10, r4, r6, r1", "umaal r11, r4, r7, r1"]
    lines += ["umaal r10, r5, r8, r3", "umaal r11, r5, r9, r3"]
    lines += ["subs r12, r12, #2", "stm r0!, {r10, r11}", "bne 1b"]
    end = "add r0, r4, r5", "pop {r4-r11}", "bx lr"
    return text.function(name, "r = f r + g b + c; returns the next word", [*lines, *end])


def assembly(generator: str, bits: int) -> str:
    half, whole, parts = limbs(bits // 2), limbs(bits, 2), [_combine(f"rsa{bits}_combine")]
    for squares, name in ((False, "multiply"), (True, "square")):
        formula = "x^2 / R, where y has its doubled limbs" if squares else "x y / R"
        start = [f"add {DIAGONAL}, {Y}, #{4 * whole + 4}"] if squares else []
        for kind, lines in (
            ("pair", TwoModuli(half, squares).lines(8 * half)),
            ("whole", [*start, *OneModulus(whole, squares).lines(4 * whole + 4)]),
        ):
            contract = f"x = {formula}; rsa_neon.h has the layout"
            parts.append(text.armv7_function(f"rsa{bits}_{name}_{kind}", contract, lines))
    return text.file(generator, text.ARMV7, *parts)
