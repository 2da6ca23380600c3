"""Products as loops over strips, for code that must be both small and quick.

A strip multiplies a few words that are held in registers by a long number, the stream, with one row
for each word of the stream. A row loads that word and a word of the sum, stores the word of the sum
that the last row finished, and has one UMAAL for each held word: eight cycles for five products.
Each UMAAL leaves its high word where the next one takes its low word. So every row has the same
registers, but for the sum's two that take turns, and a strip may enter the rows anywhere.

Five held words take all 14 registers. The stream therefore lies in the frame, and the one pointer
moves along the sum, from strip to strip. No row changes the flags.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from asmgen.m4 import Code, Function, Place

CURSOR, SUMS, WORD = "r0", ("r1", "r2"), "r3"
HELD, PENDING = ("r4", "r5", "r6", "r7", "r8"), ("r9", "r10", "r11", "r12", "lr")
BATCH = ("r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11")  # for copying and clearing


def listed(registers: Sequence[str]) -> str:
    return f"{{{', '.join(registers)}}}"


def chain(low: str, pending: Sequence[str], held: Sequence[str], word: str) -> list[str]:
    """(low, pending) = low + pending + held word. On entry `low` and pending[0] share a column."""
    steps = zip((low, *pending), pending, held, strict=False)
    return [f"umaal {below}, {above}, {factor}, {word}" for below, above, factor in steps]


def zeros(registers: Sequence[str]) -> list[str]:
    return [f"mov.w {register}, #0" for register in registers]


def _batches(instruction: str, pointer: str, words: int) -> list[str]:
    whole, rest = divmod(words, len(BATCH))
    lines = [f"{instruction}m.w {pointer}!, {listed(BATCH)}"] * whole
    if rest == 1:
        lines.append(f"{instruction}r.w {BATCH[0]}, [{pointer}, #0]")
    elif rest:
        lines.append(f"{instruction}m.w {pointer}, {listed(BATCH[:rest])}")
    return lines


def copy(to: Place, source: Place, words: int) -> list[str]:
    """It keeps r0-r3 and the flags."""
    pairs = zip(_batches("ld", "r12", words), _batches("st", "lr", words), strict=True)
    lines = [f"addw r12, {source.register}, #{source.offset}"]
    lines.append(f"addw lr, {to.register}, #{to.offset}")
    return lines + [line for pair in pairs for line in pair]


def clear(at: int, words: int) -> list[str]:
    """Words of the frame. It keeps r0-r3, and leaves r4 zero."""
    return [f"addw lr, sp, #{at}", *zeros(BATCH), *_batches("st", "lr", words)]


@dataclass(frozen=True)
class Rows:
    """Row j takes the stream's word at SP + stream + 4j, and the sum's at the cursor + 4j."""

    stream: int
    count: int
    width: int = len(HELD)

    @property
    def held(self) -> Sequence[str]:
        return HELD[: self.width]

    @property
    def pending(self) -> Sequence[str]:
        return PENDING[: self.width]

    @property
    def _is_short(self) -> bool:
        """Whether a 16-bit store reaches every row. It pairs with a 16-bit load."""
        return self.count <= 33

    @property
    def row_bytes(self) -> int:
        return 4 * self.width + (8 if self._is_short else 12)

    @property
    def macro(self) -> str:
        """The file must have it. As a macro, every row is sure to have the same size."""
        lines = [
            r".macro row size, word, column, sum, finished",
            rf"ldr.\size {WORD}, [sp, #\word]",
            rf"ldr.w \sum, [{CURSOR}, #\column]",
            rf"str.\size \finished, [{CURSOR}, #\column - 4]",
            *chain(r"\sum", self.pending, self.held, WORD),
            ".endm",
        ]
        return (
            "@ One word of the stream times the held words. Its sum is stored by the next row.\n"
            + "".join(f"    {line}\n" for line in lines)
        )

    def start(self, j: int) -> list[str]:
        """A strip's first row, which has nothing pending and nothing to store."""
        return [
            *zeros(self.pending),
            f"ldr.w {WORD}, [sp, #{self.stream + 4 * j}]",
            f"ldr.w {SUMS[j % 2]}, [{CURSOR}, #{4 * j}]",
            *chain(SUMS[j % 2], self.pending, self.held, WORD),
        ]

    def rows(self, first: int, stop: int | None = None) -> list[str]:
        size = "n" if self._is_short else "w"
        return [
            f"row {size}, {self.stream + 4 * j}, {4 * j}, {SUMS[j % 2]}, {SUMS[1 - j % 2]}"
            for j in range(first, stop or self.count)
        ]

    def _top(self, instruction: str, registers: Sequence[str], first: int) -> list[str]:
        columns = enumerate(registers, self.count + first)
        return [f"{instruction}.w {name}, [{CURSOR}, #{4 * column}]" for column, name in columns]

    def hold_top(self) -> list[str]:
        """Loads the words of the sum that lie just above the last row."""
        return self._top("ldr", self.held, 0)

    def store_top(self) -> list[str]:
        """Ends a strip whose top words are new to the sum."""
        return self._top("str", [SUMS[1 - self.count % 2], *self.pending], -1)

    def add_top(self) -> list[str]:
        """Ends one whose top words are added to the sum's. The carry flag links the strips."""
        return [
            *self.hold_top(),
            self.store_top()[0],
            *(f"adcs.w {a}, {a}, {b}" for a, b in zip(self.held, self.pending, strict=True)),
            *self._top("str", self.held, 0),
        ]

    def advance(self, end: int) -> list[str]:
        """To the next strip. It sets Z if the cursor is then SP + end, and keeps the carry."""
        return [
            f"addw {CURSOR}, {CURSOR}, #{4 * self.width}",
            f"addw {SUMS[0]}, sp, #{end}",
            f"teq.w {CURSOR}, {SUMS[0]}",
        ]


def add_product(name: str) -> Function:
    """A strip of four leaves the registers for a loop over the rows, and so takes any length."""
    held, pending, sums = BATCH[:4], BATCH[4:], ("r12", "lr")
    lines = [f"ldm.w r1, {listed(held)}", "ldr.w r1, [r2, #0]", "ldr.w r12, [r0, #0]"]
    lines += ["add.w r3, r0, r3, lsl #2", "sub.w r3, r3, #16", *zeros(pending), "b.w 2f"]
    lines += ["1:", "ldr r12, [r0, #16]!", "ldr r1, [r2, #16]!", "str lr, [r0, #-4]", "2:"]
    for j in range(4):
        if j:
            lines += [f"ldr.w r1, [r2, #{4 * j}]", f"ldr.w {sums[j % 2]}, [r0, #{4 * j}]"]
            lines.append(f"str.w {sums[1 - j % 2]}, [r0, #{4 * j - 4}]")
        lines += chain(sums[j % 2], pending, held, "r1")
    lines += ["cmp.w r0, r3", "bne.w 1b", "str.w lr, [r0, #12]"]
    contract = f"""
void {name}(uint32_t *t, const uint32_t a[4], const uint32_t *b, unsigned words)
  t += a b modulo 2^(32 words), for a multiple of four words
"""
    return Function(name, contract, Code(lines, 0, 0))
