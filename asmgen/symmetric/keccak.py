"""Keccak-f[1600] on bit-interleaved lanes, so that a lane's rotation is one of each half.

No rotation is carried out: a word remembers the one that it still owes, and the barrel shifter
pays it when the word meets another. Each plane overwrites the words that it was made from, which
brings all words home after four rounds. A round sums the columns for the next while its words are
still in registers.
"""

import functools
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from asmgen.m4 import Block, Code, Function, Place, Value, compile_block, rotated
from asmgen.symmetric import lanes
from asmgen.text import assembly_file, word_table

ROUNDS = 24
Word = tuple[int, int, int]  # x, y, and 0 for the even bits or 1 for the odd ones
Column = tuple[int, int]  # x, and the half

STATE, CONSTANTS, THETA = 0, 4, 8  # on the stack: two pointers, and theta's words
AFTER_THE_LAST = 2  # ends the table of round constants, whose even halves are 0 or 1

# Any order is right. These spill least, by a local search: the planes as (y, half, first x), and
# then theta's words.
PLANES = [(0, 0, 1), (2, 0, 1), (1, 0, 1), (3, 0, 3), (4, 0, 4)]
PLANES += [(2, 1, 3), (0, 1, 3), (1, 1, 1), (3, 1, 3), (4, 1, 0)]
THETA_ORDER = [(3, 1), (2, 0), (1, 0), (0, 0), (1, 1), (4, 0), (3, 0), (0, 1), (4, 1), (2, 1)]


def _offsets() -> dict[tuple[int, int], int]:
    rho, (x, y) = {(0, 0): 0}, (1, 0)
    for t in range(24):
        rho[x, y], x, y = (t + 1) * (t + 2) // 2 % 64, y, (2 * x + 3 * y) % 5
    return rho


RHO = _offsets()
WORDS = list(itertools.product(range(5), range(5), range(2)))
COLUMNS = list(itertools.product(range(5), range(2)))


def round_constants() -> Iterator[int]:
    lfsr = 1
    for _ in range(ROUNDS):
        halves = [0, 0]
        for bit in ((1 << j) - 1 for j in range(7)):
            halves[bit % 2] |= (lfsr & 1) << bit // 2
            lfsr = (lfsr << 1 ^ (lfsr >> 7) * 0x71) & 0xFF
        yield from halves


@dataclass(frozen=True)
class Owing:
    """The true word is `value` rotated left by `left`."""

    value: Value
    left: int


def source(x: int, y: int, half: int) -> tuple[Word, int]:
    """The word that rho and pi bring here, and how far they rotate it."""
    lane = (x + 3 * y) % 5, x
    by = RHO[lane]
    return (*lane, (half + by) % 2), (by + 1 - half) // 2


@dataclass
class Layout:
    """Where each word lies and what it owes, and what theta's words owe."""

    offsets: dict[Word, int]
    owed: dict[Word, int]
    theta_owed: dict[Column, int]


class Round:
    """Brings a layout up to date. Theta's words are rotated to owe what it says, where it does."""

    def __init__(self, layout: Layout) -> None:
        self.block, self.layout = Block(), layout
        self.state = self.block.read(Place("sp", STATE))
        self.theta = {
            column: Owing(self.block.read(self._theta(column)), layout.theta_owed.get(column, 0))
            for column in COLUMNS
        }
        self.sums: dict[Column, Owing] = {}
        self.loaded: set[Word] = set()

    def _theta(self, column: Column) -> Place:
        k = 2 * column[0] + column[1]
        return Place("sp", THETA + 4 * k)

    def combine(self, mnemonic: str, a: Owing, b: Owing) -> Owing:
        return Owing(self.block.alu(mnemonic, a.value, rotated(b.value, a.left - b.left)), a.left)

    def owing(self, left: int, a: Owing) -> Owing:
        return Owing(self.block.shift("ror", a.value, (left - a.left) % 32), left)

    def load(self, word: Word) -> Owing:
        self.loaded.add(word)
        return Owing(self.block.load(self.state, self.layout.offsets[word]), self.layout.owed[word])

    def add_to_sum(self, column: Column, word: Owing, leads: bool = False) -> None:
        if column in self.sums:
            pair = (word, self.sums[column]) if leads else (self.sums[column], word)
            word = self.combine("eor", *pair)
        self.sums[column] = word

    def prepare_theta(self) -> Block:
        for x, half in THETA_ORDER:
            right = self.sums[(x + 1) % 5, 1 - half]
            right = Owing(right.value, right.left + 1 - half)
            word = self.combine("eor", self.sums[(x - 1) % 5, half], right)
            word = self.owing(self.layout.theta_owed.setdefault((x, half), word.left), word)
            self.block.write(self._theta((x, half)), word.value)
        return self.block

    def sum_columns(self) -> Block:
        for (x, half), y in itertools.product(COLUMNS, range(5)):
            self.add_to_sum((x, half), self.load((x, y, half)))
        return self.prepare_theta()

    def plane(self, y: int, half: int, start: int) -> Iterator[tuple[int, Owing]]:
        """Each x with its word after chi, in an order that needs only five registers."""

        @functools.cache
        def b(x: int) -> Owing:
            word, by = source(x, y, half)
            mixed = self.combine("eor", self.theta[word[::2]], self.load(word))
            return Owing(mixed.value, mixed.left + by)

        for x in ((start + k) % 5 for k in (0, 1, 4, 2, 3)):
            masked = self.combine("bic", b((x + 2) % 5), b((x + 1) % 5))
            yield x, self.combine("eor", b(x), masked)

    def iota(self, word: Owing, offset: int) -> Owing:
        pointer = self.block.read(Place("sp", CONSTANTS))
        return self.combine("eor", word, Owing(self.block.load(pointer, offset), 0))

    def permute(self, number: int, last: bool = False) -> Block:
        """`number` picks the round constant, counted from the one before the pointer's."""
        block, layout, offsets, owed = self.block, self.layout, {}, {}
        for y, half, start in PLANES:
            block.comment(f"plane {y}, {('even', 'odd')[half]} bits")
            waiting = {}  # by the word that each replaces, until that has been loaded
            for x, new in self.plane(y, half, start):
                new = self.iota(new, 8 * (number - 1) + 4 * half) if x == y == 0 else new
                new = self.owing(0, new) if last else new
                replaced = source((x + 2 * y) % 5, y, half)[0]
                offsets[x, y, half], owed[x, y, half] = layout.offsets[replaced], new.left
                waiting[replaced] = new
                for word in [word for word in waiting if word in self.loaded]:
                    block.store(self.state, layout.offsets[word], waiting.pop(word).value)
                if not last:  # a sum owes what its word from column 0 does
                    self.add_to_sum((x, half), new, leads=source(x, y, half)[0][0] == 0)
        layout.offsets, layout.owed = offsets, owed
        return block if last else self.prepare_theta()


def _blocks() -> list[Block]:
    """The column sums; round 0; rounds 1 to 4, which repeat; and round 23."""
    home = {word: 8 * (word[0] + 5 * word[1]) + 4 * word[2] for word in WORDS}
    # With theta's column 0 owing nothing, one trial round settles what all rounds owe.
    layout = Layout(home, dict.fromkeys(WORDS, 0), {(0, 0): 0, (0, 1): 0})
    Round(replace(layout)).permute(0)
    blocks = [Round(layout).sum_columns(), Round(layout).permute(1)]
    repeating = replace(layout)
    blocks += [Round(layout).permute(number) for number in (2, 3)]
    final = replace(layout)
    blocks += [Round(layout).permute(number) for number in (0, 1)]
    blocks.append(Round(final).permute(0, last=True))
    assert layout == repeating and final.offsets == home
    return blocks


def permutation() -> Function:
    parts = [compile_block(block, floor=THETA + 4 * len(COLUMNS)) for block in _blocks()]
    sums, first, one, two, three, four, last = (part.lines for part in parts)
    lines = [f"mov{half}16:keccak_round_constants" for half in ("w r1, #:lower", "t r1, #:upper")]
    lines += [f"str.w r0, [sp, #{STATE}]", f"str.w r1, [sp, #{CONSTANTS}]"]
    lines += ["@ the column sums", *sums, "@ round 0", *first, "b.w 2f"]
    lines += ["1:", "@ rounds 3, 7, ... 19", *three, "@ rounds 4, 8, ... 20", *four]
    lines += ["2:", "@ rounds 1, 5, ... 21", *one, "@ rounds 2, 6, ... 22", *two]
    lines += [f"ldr.w r0, [sp, #{CONSTANTS}]", "ldr.w r1, [r0, #32]!"]
    lines += [f"str.w r0, [sp, #{CONSTANTS}]", f"cmp.w r1, #{AFTER_THE_LAST}", "bne.w 1b"]
    lines += ["@ round 23, which pays all that is owed", *last]
    cycles = sum(p.cycles * n for p, n in zip(parts, (1, 1, 6, 6, 5, 5, 1), strict=True))
    contract = "void KeccakF1600_StatePermute(uint64_t state[25])"
    code = Code(lines, max(part.frame for part in parts), cycles)
    return Function("KeccakF1600_StatePermute", contract, code)


def assembly() -> str:
    about = "Keccak-f[1600]. A lane is two words: its even bits, then its odd ones."
    about += "\nThe FPU is not used."
    constants = [*round_constants(), AFTER_THE_LAST]
    table = word_table("keccak_round_constants", constants, "iota, interleaved; and an end mark")
    functions = permutation(), lanes.xor_lanes(), lanes.extract_lanes()
    return assembly_file("asmgen/symmetric/keccak.py", about, table, *functions)
