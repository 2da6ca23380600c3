"""Keccak's rounds on bit-interleaved lanes, so that a lane's rotation is one of each half.

No rotation is carried out: a word remembers the one that it still owes, and the barrel shifter
pays it when the word meets another. What each word owes is the same after every round. Theta's
ten words stay in registers, as far as those go.
"""

import functools
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from asmgen.m4 import Block, Place, Shifted, Value, rotated

ROUNDS = 24
Word = tuple[int, int, int]  # x, y, and 0 for the even bits or 1 for the odd ones
Column = tuple[int, int]  # x, and the half
Key = TypeVar("Key", Word, Column)
WORDS = [(x, y, half) for y, x, half in itertools.product(range(5), range(5), range(2))]
COLUMNS = [word[::2] for word in WORDS[:10]]


def _debts(keys: Sequence[Key], numbers: str) -> dict[Key, int]:
    return dict(zip(keys, map(int, numbers.split()), strict=True))


# What each column's sum owes, each word of theta, each word after pi, and each after chi. A result
# can owe what either operand does. These choices come from a search: no rotation is left over, and
# many operands owe the same, which allows a 16-bit instruction. Word (0, 0, 0) must owe nothing.
SUMS_OWED = _debts(COLUMNS, "30 24 3 4 30 9 14 6 21 1")
THETA_OWED = _debts(COLUMNS, "5 1 10 24 3 4 30 21 25 6")
MOVED_OWED = _debts(
    WORDS,
    """
     0 24  0 24  0 24  0 24  0  0
    14  6  3 11  3  6  1  2  3  1
    25 10  6  4 23 10 25 10  7 10
    14 13 21 19 30  9 12 10 30 19
     2 23  2 25 30 25  2 25 11 25
    """,
)
OWED = _debts(
    WORDS,
    """
     0 24  0 24  0 24  0 24  0  0
     3  6  3  2  3  1 14  6  3  1
    25 10 25  4  7 10 25 10  6 10
    30 13 12 10 30  9 14 13 21 19
    30 23  2 25 30 25  2 23  2 25
    """,
)


@dataclass(frozen=True)
class Order:
    """Any order is right. Those in use spill and stall least, by a local search."""

    planes: str  # each as three digits: y, the half, and the first x
    first_sum: int
    carriers: str = ""  # the registers in which a round's last words reach the next one's sums

    def words(self) -> Iterator[Word]:
        """Within a plane, they are made in an order that needs few registers."""
        for y, half, start in (map(int, plane) for plane in self.planes.split()):
            yield from (((start + k) % 5, y, half) for k in (0, 1, 4, 2, 3))

    @property
    def carried(self) -> dict[Word, str]:
        registers = self.carriers.split()
        return dict(zip([*self.words()][len(WORDS) - len(registers) :], registers, strict=True))


def _offsets() -> dict[tuple[int, int], int]:
    rho, (x, y) = {(0, 0): 0}, (1, 0)
    for t in range(24):
        rho[x, y], x, y = (t + 1) * (t + 2) // 2 % 64, y, (2 * x + 3 * y) % 5
    return rho


RHO = _offsets()


def round_constants() -> Iterator[int]:
    """The even half is 0 or 1, and is the top bit. The rest is the odd half as it is owed, without
    its lowest bit, which is always clear. None is zero."""
    lfsr = 1
    for _ in range(ROUNDS):
        halves = [0, 0]
        for bit in ((1 << j) - 1 for j in range(7)):
            halves[bit % 2] |= (lfsr & 1) << (bit // 2 - OWED[0, 0, bit % 2]) % 32
            lfsr = (lfsr << 1 ^ (lfsr >> 7) * 0x71) & 0xFF
        assert halves[0] < 2 and halves[1] % 2 == 0
        yield halves[0] << 31 | halves[1] >> 1


def source(x: int, y: int, half: int) -> tuple[Word, int]:
    """The word that rho and pi bring here, and how far they rotate it."""
    lane = (x + 3 * y) % 5, x
    by = RHO[lane]
    return (*lane, (half + by) % 2), (by + 1 - half) // 2


@dataclass(frozen=True)
class Owing:
    """The true word is `value` rotated left by `left`."""

    value: Value
    left: int


class Rounds(Block):
    """Rounds on a state that lies at `places`. If it `is_paid`, it owes nothing as yet."""

    def __init__(self, order: Order, places: Mapping[Word, Place], is_paid: bool = False) -> None:
        super().__init__()
        self.order = order
        self.words = {w: Owing(self.read(places[w]), 0 if is_paid else OWED[w]) for w in WORDS}
        carried = {} if is_paid else order.carried
        self.at_hand = {
            w: Owing(self.argument(register), OWED[w]) for w, register in carried.items()
        }

    def _combine(self, mnemonic: str, a: Owing, b: Owing) -> Owing:
        return Owing(self.alu(mnemonic, a.value, rotated(b.value, a.left - b.left)), a.left)

    def _owing(self, left: int, a: Owing) -> Owing:
        return Owing(self.shift("ror", a.value, (left - a.left) % 32), left)

    def _eor(self, left: int, a: Owing, b: Owing) -> Owing:
        """The result owes `left`. That takes a rotation only where the state owed nothing."""
        return self._owing(left, self._combine("eor", *((b, a) if b.left == left else (a, b))))

    def _theta(self) -> dict[Column, Owing]:
        """Each of its words takes two sums, and shares one with the next, all round a circle."""

        @functools.cache
        def column(x: int, half: int) -> Owing:
            words = sorted(((x, y, half) for y in range(5)), key=lambda w: w not in self.at_hand)
            total, *others = (self.at_hand.get(word, self.words[word]) for word in words)
            for other in others:
                pair = (other, total) if other.left == SUMS_OWED[x, half] else (total, other)
                total = self._combine("eor", *pair)
            return total

        self.comment("theta")
        theta = {}
        for k in range(self.order.first_sum, self.order.first_sum + 10):
            x, half = 2 * k % 5, k % 2
            left, right = column((x - 1) % 5, half), column((x + 1) % 5, 1 - half)
            right = Owing(right.value, (right.left + 1 - half) % 32)
            theta[x, half] = self._eor(THETA_OWED[x, half], left, right)
        return theta

    def round(
        self, places: Mapping[Word, Place], constant: Callable[[], Value], pays: bool = False
    ) -> None:
        """Writes the new state to `places`."""
        theta, old = self._theta(), dict(self.words)

        @functools.cache
        def moved(x: int, y: int, half: int) -> Owing:
            (word, by), left = source(x, y, half), MOVED_OWED[x, y, half]
            return Owing(self._eor((left - by) % 32, theta[word[::2]], old[word]).value, left)

        made = {}
        for number, word in enumerate(self.order.words()):
            x, y, half = word
            if number % 5 == 0:
                self.comment(f"plane {y}, {('even', 'odd')[half]} bits")
            masked = self._combine("bic", moved((x + 2) % 5, y, half), moved((x + 1) % 5, y, half))
            new = self._eor(OWED[word], moved(*word), masked)
            if x == y == 0:
                iota = Shifted(constant(), ("lsr #31", "lsl #1")[half])
                new = Owing(self.alu("eor", new.value, iota), new.left)
            made[word] = new = self._owing(0, new) if pays else new
            self.write(places[word], new.value)
            self.words[word] = Owing(self.read(places[word]), new.left)
        carried = {} if pays else self.order.carried
        self.at_hand = {word: made[word] for word in carried}
        self.results = {register: made[word].value for word, register in carried.items()}
