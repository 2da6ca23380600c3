"""Keccak-f[1600] on bit-interleaved lanes, so that a lane's rotation is one of each half.

No rotation is carried out: a word remembers the one that it still owes, and the barrel shifter
pays it when the word meets another. The state goes back and forth between the caller's memory and
a copy, and each round sums the columns for the next while its words are in registers.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from asmgen.m4 import REGISTERS, Block, Code, Function, Place, Value, compile_block
from asmgen.m4.block import rotated
from asmgen.symmetric import lanes
from asmgen.text import assembly_file, word_table

ROUNDS = 24
Word = tuple[int, int, int]  # x, y, and 0 for the even bits or 1 for the odd ones
Column = tuple[int, int]  # x, and the half

STATE, CONSTANTS, FRAME = 200, 204, 208  # two pointers lie above the copy of the state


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


def plane_order() -> list[tuple[int, int]]:
    """The even halves of the planes, then the odd ones. Neighbours share most theta words."""

    def shared(order: tuple[int, ...]) -> int:
        uses = [{source(x, y, 0)[0][::2] for x in range(5)} for y in order]
        return sum(len(a & b) for a, b in itertools.pairwise(uses))

    best = max(itertools.permutations(range(5)), key=shared)
    return [(y, half) for half in range(2) for y in best]


class Round:
    """`owed` says what the stored words owe. `theta_owed` gains what theta's words owe, and they
    are rotated to agree with any entry that it has."""

    def __init__(self, owed: dict[Word, int], theta_owed: dict[Column, int], outward: bool) -> None:
        self.block, self.owed, self.theta_owed, self.outward = Block(), owed, theta_owed, outward
        self.state = self.block.read(Place("sp", STATE))

    def _theta(self, column: Column) -> Place:
        return Place(f"s{2 * column[0] + column[1]}")

    def combine(self, mnemonic: str, a: Owing, b: Owing) -> Owing:
        return Owing(self.block.alu(mnemonic, a.value, rotated(b.value, a.left - b.left)), a.left)

    def owing(self, left: int, a: Owing) -> Owing:
        return Owing(self.block.shift("ror", a.value, (left - a.left) % 32), left)

    def load(self, word: Word) -> Owing:
        offset = 8 * (word[0] + 5 * word[1]) + 4 * word[2]
        if self.outward:
            return Owing(self.block.load(self.state, offset), self.owed[word])
        return Owing(self.block.read(Place("sp", offset)), self.owed[word])

    def store(self, word: Word, a: Owing) -> None:
        offset = 8 * (word[0] + 5 * word[1]) + 4 * word[2]
        if self.outward:
            self.block.write(Place("sp", offset), a.value)
        else:
            self.block.store(self.state, offset, a.value)

    def constant(self, half: int) -> Owing:
        pointer = self.block.read(Place("sp", CONSTANTS))
        return Owing(self.block.load(pointer, 8 * self.outward + 4 * half), 0)

    def prepare_theta(self, sums: dict[Column, Owing]) -> None:
        for x, half in COLUMNS:
            right = sums[(x + 1) % 5, 1 - half]
            right = Owing(right.value, right.left + 1 - half)
            word = self.combine("eor", sums[(x - 1) % 5, half], right)
            word = self.owing(self.theta_owed.setdefault((x, half), word.left), word)
            self.block.write(self._theta((x, half)), word.value)

    def sum_columns(self) -> Block:
        sums = {}
        for x, half in COLUMNS:
            sums[x, half], *others = (self.load((x, y, half)) for y in range(5))
            for other in others:
                sums[x, half] = self.combine("eor", sums[x, half], other)
        self.prepare_theta(sums)
        return self.block

    def permute(self, last: bool = False) -> Block:
        block, sums, owed = self.block, dict[Column, Owing](), dict[Word, int]()
        theta = {c: Owing(block.read(self._theta(c)), self.theta_owed.get(c, 0)) for c in COLUMNS}
        for y, half in plane_order():
            block.comment(f"plane {y}, {('even', 'odd')[half]} bits")
            sources, plane = [source(x, y, half) for x in range(5)], []
            for word, by in sources:
                mixed = self.combine("eor", theta[word[::2]], self.load(word))
                plane.append(Owing(mixed.value, mixed.left + by))
            for x in range(5):
                masked = self.combine("bic", plane[(x + 2) % 5], plane[(x + 1) % 5])
                new = self.combine("eor", plane[x], masked)
                new = self.combine("eor", new, self.constant(half)) if x == y == 0 else new
                new = self.owing(0, new) if last else new
                self.store((x, y, half), new)
                owed[x, y, half] = new.left
                if (x, half) not in sums:
                    sums[x, half] = new
                elif not last:  # a sum owes what its word from column 0 does
                    pair = (new, sums[x, half]) if sources[x][0][0] == 0 else (sums[x, half], new)
                    sums[x, half] = self.combine("eor", *pair)
        self.owed |= owed
        if not last:
            self.prepare_theta(sums)
        return block


def permutation() -> Function:
    # With theta's column 0 owing nothing, one trial round settles what all rounds owe.
    owed, theta_owed = dict.fromkeys(WORDS, 0), {(0, 0): 0, (0, 1): 0}
    Round(dict(owed), theta_owed, outward=True).permute()
    blocks = [Round(owed, theta_owed, outward=True).sum_columns()]
    blocks += [Round(owed, theta_owed, outward=k % 2 == 0).permute(last=k == 3) for k in range(4)]
    parts = [compile_block(block, REGISTERS, range(10, 16), FRAME) for block in blocks]
    sums, first, inward, outward, last = parts

    def address(register: str, offset: int) -> list[str]:
        of = f"(keccak_round_constants + {offset})"
        return [f"movw {register}, #:lower16:{of}", f"movt {register}, #:upper16:{of}"]

    advance = [
        f"ldr.w r0, [sp, #{CONSTANTS}]",
        "add.w r0, r0, #16",
        f"str.w r0, [sp, #{CONSTANTS}]",
    ]
    lines = [
        *address("r1", -8),
        f"str.w r0, [sp, #{STATE}]",
        f"str.w r1, [sp, #{CONSTANTS}]",
        "@ the column sums",
        *sums.lines,
        "@ round 0, into the copy",
        *first.lines,
        *advance,
        "@ rounds 1 to 22: out of the copy and back",
        "1:",
        *inward.lines,
        *outward.lines,
        *advance,
        *address("r1", 8 * (ROUNDS - 1)),
        "cmp.w r0, r1",
        "bne.w 1b",
        "@ round 23, which pays all that is owed",
        *last.lines,
    ]
    cycles = sum(part.cycles for part in parts) + 10 * (inward.cycles + outward.cycles)
    contract = "void KeccakF1600_StatePermute(uint64_t state[25])\n  uses s0-s15 as scratch"
    code = Code(lines, max(part.frame for part in parts), cycles)
    return Function("KeccakF1600_StatePermute", contract, code)


def assembly() -> str:
    about = "Keccak-f[1600]. A lane is two words: its even bits, then its odd ones."
    table = word_table("keccak_round_constants", list(round_constants()), "iota, interleaved")
    functions = permutation(), lanes.xor_lanes(), lanes.extract_lanes()
    return assembly_file("asmgen/symmetric/keccak.py", about, table, *functions)
