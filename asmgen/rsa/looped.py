"""A step whose square, product and reduction are loops over one run of rows.

Each pass does a strip's first five rows in its own way, and jumps to the rest. No register is left
for a return address, so the flags say which pass goes on after the last row. The rows stream from a
fixed distance above SP. That is x, and during the reduction, when x is dead, SP moves up to f.
"""

from dataclasses import dataclass

from asmgen.bignum import rows
from asmgen.bignum.rows import CURSOR, HELD, PENDING, SUMS, WORD, Rows, chain, copy, listed, zeros
from asmgen.m4 import Code, Place

WIDTH = len(HELD)
STREAM = 8  # below it are the address of the caller's frame, for debuggers, and a zero
SAVED_BYTES = 36
FRAME_IS_AT_SP = ".cfi_escape 0x0f, 3, 0x7d, 0, 0x06"  # the CFA is the word that SP points to


def _at(offset: int) -> Place:
    return Place("sp", offset)


@dataclass(frozen=True)
class Step:
    """The frame has x, f, three variables and the sum t. Offsets are from the lower place of SP."""

    n: int  # words of the modulus

    @property
    def rows(self) -> Rows:
        return Rows(STREAM, self.n + 1)

    @property
    def lift(self) -> int:
        """Of SP in the reduction, where row j takes word j - 1 of f."""
        return STREAM + 4 * (self.n + 1)

    @property
    def f(self) -> int:
        return self.lift + STREAM + 4

    def variable(self, name: str) -> str:
        return f"[sp, #{self.f + 4 * (self.n + ('x', 'y', 'squarings').index(name))}]"

    @property
    def strips(self) -> int:
        """Of the product and of the reduction."""
        return -(-(self.n + 1) // WIDTH)

    @property
    def padding(self) -> int:
        """Zeros below t, which make the reduction's n + 2 steps whole strips."""
        return max(WIDTH * self.strips - self.n - 2, 0)

    def t(self, column: int = 0) -> int:
        return self.f + 4 * (self.n + 3 + self.padding + column)

    @property
    def size(self) -> int:
        return self.t(self.n + 1 + max(WIDTH * self.strips, self.n + 2))

    def _triangle(self, width: int) -> list[str]:
        """The rows of a square in which a strip meets its own words, which it holds doubled. Word j
        also meets the bit that the doubling shifted out of word j - 1, as a masked addend.

        It leaves the address of its first column in the last held register, if it has no word."""
        x, column = (*PENDING, WORD), HELD[-1]  # x[0] is the word below the strip's
        lines = [f"addw {column}, sp, #{self.t()}", f"sub.w {column}, {CURSOR}, {column}"]
        lines += [f"add.w {WORD}, sp, {column}", f"add.w {column}, {column}, {CURSOR}"]
        lines += [f"ldr.w {x[k]}, [{WORD}, #{STREAM - 4 + 4 * k}]" for k in range(width + 1)]
        for j, word in enumerate(x[1 : width + 1]):
            lines.append(f"ldr.w {SUMS[j % 2]}, [{column}, #{4 * j}]")
            if j:
                lines.append(f"str.w {SUMS[1 - j % 2]}, [{column}, #{4 * j - 4}]")
            else:
                lines.append(f"cmn.w {x[0]}, {x[0]}")
            lines.append(f"and.w {x[j]}, {word}, {x[j]}, asr #31")
            lines += chain(SUMS[j % 2], PENDING, (*HELD[:j], word), word)
            if j == WIDTH - 1:
                lines.append(f"sub.w {SUMS[1]}, {column}, {CURSOR}")
            lines.append(f"adcs.w {HELD[j]}, {word}, {word}")
        return lines

    def _square_head(self) -> list[str]:
        """Strip i goes on at row 5i + 5, and its triangle has left 20i in the free register."""
        finished, free = SUMS
        distance = {
            28: f"rsb.w {WORD}, {free}, {free}, lsl #3",
            32: f"lsl.w {WORD}, {free}, #3",
        }[self.rows.row_bytes]
        jump = [distance, f"mvns.w {free}, #0", f"mov.w {free}, {finished}"]
        return [*self._triangle(WIDTH), *jump, f"add pc, {WORD}", "nop"]

    def _square_end(self) -> list[str]:
        """The words that do not fill a strip."""
        if not (width := (self.n + 1) % WIDTH):
            return []
        top = enumerate([SUMS[1 - width % 2], *PENDING[:width]], width - 1)
        return self._triangle(width) + [f"str.w {r}, [{HELD[-1]}, #{4 * k}]" for k, r in top]

    def _reduction_head(self) -> list[str]:
        """Each word of the quotient needs the products of those below it. So the first rows are
        transposed: they hold four words of f, and stream the quotient as they finish its words."""
        f, above = (*SUMS, WORD, PENDING[0]), PENDING[1:]
        lines = [f"ldr.w {name}, [sp, #{STREAM + 4 + 4 * k}]" for k, name in enumerate(f)]
        lines += [f"ldr.w {name}, [{CURSOR}, #{4 * k}]" for k, name in enumerate(HELD)]
        lines += zeros(above)
        for k in range(WIDTH - 1):
            lines += chain(HELD[k + 1], above, f, HELD[k])
        *early, last = chain(PENDING[0], above, (*f[:3], WORD), HELD[-1])
        return [*lines, *zeros(PENDING[:1]), *early, f"ldr.w {WORD}, [sp, #{STREAM + 16}]", last]

    def _result(self) -> list[str]:
        """Copies it to x. If the strips have left one step of the reduction, it does that too."""
        n = self.n
        if WIDTH * self.strips >= n + 2:
            return copy(_at(STREAM), _at(self.t(n + 2)), n + 1)
        t, f = self.t(n + 2) - STREAM, self.f - STREAM
        lines = [f"ldr.w r3, [sp, #{self.t(n + 1)}]", f"addw r0, sp, #{STREAM}"]
        lines += [f"addw r1, sp, #{STREAM + 4 * n}", *zeros(["r2"]), "9:"]
        for k, name in enumerate(rows.BATCH[:4]):
            lines.append(f"ldr.w {name}, [r0, #{t + 4 * k}]")
            lines.append(f"ldr.w {rows.BATCH[4 + k]}, [r0, #{f + 4 * k}]")
        lines += [f"umaal {rows.BATCH[k]}, r2, r3, {rows.BATCH[4 + k]}" for k in range(4)]
        lines += [f"stm.w r0!, {listed(rows.BATCH[:4])}", "teq.w r0, r1", "bne.w 9b"]
        return [*lines, "adc.w r2, r2, #0", "str.w r2, [r0, #0]"]

    def code(self) -> Code:
        n, run, lift, variable = self.n, self.rows, self.lift, self.variable
        end = WIDTH * self.strips
        caller = f"addw r1, sp, #{SAVED_BYTES + self.size}"
        lines = [
            f"str.w r0, {variable('x')}",
            f"str.w r1, {variable('y')}",
            *copy(_at(STREAM), Place("r0", 0), n + 1),
            *copy(_at(self.f), Place("r2", 0), n),
            "1:",
            "@ a multiplication: r3 is the number of squarings that are left",
            *rows.clear(self.t(-self.padding), self.padding + n + 1),
            caller,
            "str.w r4, [sp, #4]",
            *(f"str.w r4, [sp, #{at}]" for at in range(self.t(2 * n + 2), self.size, 4)),
            "str.w r1, [sp, #0]",
            f"str.w r1, [sp, #{lift}]",
            f"addw {CURSOR}, sp, #{self.t()}",
            "subs.w r3, r3, #1",
            f"str.w r3, {variable('squarings')}",
            "bpl.w .Lsquare",
            "@ the product holds y, which lies where each strip's top words will go",
            f"ldr.w r1, {variable('y')}",
            *copy(_at(self.t(n + 1)), Place("r1", 0), n + 1),
            "b.w .Lproduct",
            "@ for 32 words each loop just fits a cache of 64 lines, if it starts well",
            ".balign 16",
            ".Lsquare_tail:",
            *run.store_top(),
            *run.advance(self.t((n + 1) // WIDTH * WIDTH)),
            "beq.w .Lsquare_end",
            ".Lsquare:",
            *self._square_head(),
            ".Lrows:",
            FRAME_IS_AT_SP,
            *run.rows(WIDTH),
            "bmi.w .Lsquare_tail",
            "beq.w .Lproduct_tail",
            *run.add_top(),
            *run.advance(self.t(end - self.padding) - lift),
            "beq.w .Lreduced",
            ".Lreduction:",
            *self._reduction_head(),
            f"movs.w {WORD}, #1",
            "b.w .Lrows",
            ".Lproduct_tail:",
            *run.store_top(),
            *run.advance(self.t(end)),
            "beq.w .Lmultiplied",
            ".Lproduct:",
            *run.hold_top(),
            *run.start(0),
            *run.rows(1, WIDTH),
            f"movs.w {WORD}, #0",
            "b.w .Lrows",
            ".Lsquare_end:",
            *self._square_end(),
            ".Lmultiplied:",
            f"addw {CURSOR}, sp, #{self.t(-self.padding)}",
            f"addw sp, sp, #{lift}",
            f"cmn.w {CURSOR}, #0",
            "b.w .Lreduction",
            ".Lreduced:",
            f"subw sp, sp, #{lift}",
            f".cfi_def_cfa sp, {SAVED_BYTES + self.size}",
            *self._result(),
            f"ldr.w r3, {variable('squarings')}",
            "cmp.w r3, #0",
            "bpl.w 1b",
            f"ldr.w r0, {variable('x')}",
            *copy(Place("r0", 0), _at(STREAM), n + 1),
        ]
        return Code([line.replace(".L", f".L{n}_") for line in lines], self.size, 0)
