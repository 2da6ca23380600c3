"""K-571's field on nine words of 64 bits, with PMULL.

A *column* is a product of 128 bits whose place is a number of words. z^576 is 0x84A0 modulo the
field's polynomial, so one more PMULL folds each high word, and no word needs a shift."""

from collections.abc import Sequence

from asmgen.neon import text

WORDS, FOLD, TOP_BITS, LOW_TERMS = 9, 0x84A0, 59, 0x425
ZERO, FOLDER = 30, 31


class Code:
    """Registers are taken and given back by hand, and nothing is spilled."""

    def __init__(self, taken: Sequence[int]) -> None:
        self.lines: list[str] = []
        order = (*range(8), *range(16, ZERO), *range(8, 16))  # a callee saves the last eight
        self._free: list[int] = [r for r in order if r not in taken]
        self.saves = False

    def new(self) -> int:
        self.saves |= 8 <= self._free[0] < 16
        return self._free.pop(0)

    def free(self, *registers: int) -> None:
        self._free = sorted([*self._free, *registers], key=lambda r: 8 <= r < 16)

    def product(self, x: int, y: int, lane: int, into: int | None = None) -> int:
        shape, r = ("1d", "2d")[lane], self.new() if into is None else into
        self.lines.append(f"{'pmull2' if lane else 'pmull'} v{r}.1q, v{x}.{shape}, v{y}.{shape}")
        return r

    def xor(self, target: int, x: int, y: int) -> int:
        self.lines.append(f"eor v{target}.16b, v{x}.16b, v{y}.16b")
        return target

    def absorb(self, target: int, x: int) -> None:
        self.xor(target, target, x)
        self.free(x)

    def straddle(self, low: int, high: int) -> int:
        """The top half of one and the bottom half of the other."""
        self.lines.append(f"ext v{(r := self.new())}.16b, v{low}.16b, v{high}.16b, #8")
        return r

    def align(self, pairs: Sequence[int], odd: Sequence[int]) -> None:
        """Adds columns that lie between the pairs of words, with ZERO for one that is not there."""
        for k, pair in enumerate(pairs):
            self.absorb(pair, self.straddle(odd[k], odd[k + 1]))

    def fold(self, high: Sequence[int], low: Sequence[int]) -> None:
        """Takes words 8 to 17 and words 0 to 7, in pairs. Leaves words 0 to 8 reduced."""
        folded = [self.product(high[(k + 1) // 2], FOLDER, (k + 1) % 2) for k in range(0, WORDS, 2)]
        self.lines.append(f"mov v{high[0]}.d[1], xzr")
        for target, column in zip([*low, high[0]], folded, strict=True):
            self.absorb(target, column)
        between = [self.product(pair, FOLDER, 0, pair) for pair in high[1:]]
        self.align([*low, high[0]], [ZERO, *between, ZERO])
        self.free(*between)
        # Up to nine bits are left from z^571 on.
        self.lines += [f"mov x9, v{high[0]}.d[0]", f"mov x10, v{high[0]}.d[1]"]
        self.lines += [f"extr x10, x10, x9, #{TOP_BITS}", f"and x9, x9, #{(1 << TOP_BITS) - 1:#x}"]
        shifts = [k for k in range(1, LOW_TERMS.bit_length()) if LOW_TERMS >> k & 1]
        self.lines += [f"eor x11, x{11 if n else 10}, x10, lsl #{k}" for n, k in enumerate(shifts)]
        self.lines += [f"fmov d{high[0]}, x9", f"fmov d{(rest := self.new())}, x11"]
        self.absorb(low[0], rest)

    def function(self, name: str, contract: str, result: Sequence[int]) -> str:
        saves = [(f"d{r}, d{r + 1}", 8 * (r - 8)) for r in range(8, 16, 2)] if self.saves else []
        start = ["sub sp, sp, #64"] * self.saves + [
            f"stp {pair}, [sp, #{at}]" for pair, at in saves
        ]
        start += [f"mov x9, #{FOLD:#x}", f"dup v{FOLDER}.2d, x9", f"movi v{ZERO}.2d, #0"]
        end = [f"stp q{result[k]}, q{result[k + 1]}, [x0, #{16 * k}]" for k in (0, 2)]
        end += [f"str d{result[4]}, [x0, #64]", *(f"ldp {pair}, [sp, #{at}]" for pair, at in saves)]
        end += ["add sp, sp, #64"] * self.saves
        return text.function(name, contract, [*start, *self.lines, *end, "ret"])


def _multiply() -> str:
    """Karatsuba's method on three parts of three words. Two parts share each register."""
    outer, third = ((0, 1, 2), (3, 4, 5)), ((16, 17, 18), (19, 20, 21))
    code, columns = Code([r for parts in (*outer, *third) for r in parts]), dict[int, int]()
    for pointer, both, last in zip(("x1", "x2"), outer, third, strict=True):
        code.lines.append(f"ld3 {{v{both[0]}.2d-v{both[2]}.2d}}, [{pointer}], #48")
        code.lines.append(f"ld3r {{v{last[0]}.2d-v{last[2]}.2d}}, [{pointer}]")

    def part_product(factors: Sequence[Sequence[int]], lane: int, *places: int) -> None:
        for k in range(5):
            first, *others = (
                code.product(factors[0][i], factors[1][k - i], lane)
                for i in range(3)
                if 0 <= k - i < 3
            )
            for other in others:
                code.absorb(first, other)
            for column in (place + k for place in places):
                if column in columns:
                    code.xor(columns[column], columns[column], first)
                else:
                    columns[column] = code.xor(code.new(), first, ZERO)
            code.free(first)

    part_product(third, 0, 6, 9, 12)
    for last, both in zip(third, outer, strict=True):
        for x, y in zip(last, both, strict=True):
            code.xor(x, x, y)
    part_product(third, 0, 6)
    part_product(third, 1, 9)
    code.free(*third[0], *third[1])
    part_product(outer, 0, 0, 3, 6)
    part_product(outer, 1, 3, 6, 9)
    for x in (*outer[0], *outer[1]):
        code.absorb(x, code.straddle(x, x))
    part_product(outer, 0, 3)
    code.free(*outer[0], *outer[1])

    pairs, odd = ([columns[k] for k in range(first, 17, 2)] for first in (0, 1))
    code.align(pairs, [ZERO, *odd, ZERO])
    code.free(*odd)
    code.fold(pairs[4:], pairs[:4])
    return code.function("fe571_mul", "c = a b", pairs[:5])


def _square() -> str:
    """The element stays in registers from one squaring to the next."""
    code = Code(element := range(5))
    code.lines += ["ldp q0, q1, [x1]", "ldp q2, q3, [x1, #32]", "ldr d4, [x1, #64]", "1:"]
    pairs = [0] * WORDS
    for k in reversed(range(WORDS)):  # each takes a register whose words have been used
        pairs[k] = code.product(element[k // 2], element[k // 2], k % 2, k if k < 5 else None)
    code.fold(pairs[4:], pairs[:4])
    code.lines += ["subs w2, w2, #1", "b.ne 1b"]
    return code.function("fe571_sqr_times", "c = a^(2^times), for times above 0", element)


def assembly(generator: str) -> str:
    once = text.function("fe571_sqr", "c = a^2", ["mov w2, #1", "b fe571_sqr_times"])
    return text.file(generator, text.AARCH64, _multiply(), _square(), once)
