"""Keccak's rounds on bit-interleaved lanes, so that a lane's rotation is one of each half.

No rotation is carried out: a word remembers the one that it still owes, and the barrel shifter
pays it when the word meets another. What each word owes is the same after every round. Theta's
ten words stay in registers, as far as those go.
"""

import functools
import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from asmgen.m4 import Block, Place, Shifted, Value, rotated

ROUNDS = 24
Word = tuple[int, int, int]  # x, y, and 0 for the even bits or 1 for the odd ones
Column = tuple[int, int]  # x, and the half
WORDS = [(x, y, half) for y, x, half in itertools.product(range(5), range(5), range(2))]

# What the halves of lane (0, 0) owe. All else follows from that, and it lets iota take both halves
# of its constant from one word: see `round_constants`.
ANCHOR = (0, 2)


@dataclass(frozen=True)
class Order:
    """Any order is right. Those in use spill and stall least, by a local search."""

    planes: str  # each as three digits: y, the half, and the first x
    first_sum: int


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
            halves[bit % 2] |= (lfsr & 1) << (bit // 2 - ANCHOR[bit % 2]) % 32
            lfsr = (lfsr << 1 ^ (lfsr >> 7) * 0x71) & 0xFF
        assert halves[0] < 2 and halves[1] % 2 == 0
        yield halves[0] << 31 | halves[1] >> 1


def source(x: int, y: int, half: int) -> tuple[Word, int]:
    """The word that rho and pi bring here, and how far they rotate it."""
    lane = (x + 3 * y) % 5, x
    by = RHO[lane]
    return (*lane, (half + by) % 2), (by + 1 - half) // 2


def _leader(x: int, half: int) -> Word:
    """The word whose debt a column's sum takes on: the anchor, or one that theta's column 1 made,
    since that owes what the anchor does."""
    return x, 2 * (1 - x) % 5 if x else 0, half


def _owed(word: Word) -> int:
    if word[:2] == (0, 0):
        return ANCHOR[word[2]]
    (x, _, half), by = source(*word)
    return (_theta_owed(x, half) + by) % 32


def _theta_owed(x: int, half: int) -> int:
    return _owed(_leader((x - 1) % 5, half))


OWED = {word: _owed(word) for word in WORDS}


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
        self.sums: dict[Column, Owing] = {}
        self.summed: set[Word] = set()

    def _combine(self, mnemonic: str, a: Owing, b: Owing) -> Owing:
        return Owing(self.alu(mnemonic, a.value, rotated(b.value, a.left - b.left)), a.left)

    def _owing(self, left: int, a: Owing) -> Owing:
        return Owing(self.shift("ror", a.value, (left - a.left) % 32), left)

    def _add_to_sum(self, word: Word, value: Owing) -> None:
        if total := self.sums.get(word[::2]):
            pair = (value, total) if word == _leader(*word[::2]) else (total, value)
            value = self._combine("eor", *pair)
        self.sums[word[::2]] = value
        self.summed.add(word)

    def _theta(self) -> dict[Column, Owing]:
        """Each of its words takes two sums, and shares one with the next, all round a circle."""

        def column(x: int, half: int) -> Owing:
            for word in ((x % 5, y, half) for y in range(5)):
                if word not in self.summed:
                    self._add_to_sum(word, self.words[word])
            return self.sums[x % 5, half]

        self.comment("theta")
        theta = {}
        for k in range(self.order.first_sum, self.order.first_sum + 10):
            x, half = 2 * k % 5, k % 2
            left, right = column(x - 1, half), column(x + 1, 1 - half)
            word = self._combine("eor", left, Owing(right.value, right.left + 1 - half))
            theta[x, half] = self._owing(_theta_owed(x, half), word)
        self.sums, self.summed = {}, set()
        return theta

    def _plane(
        self, theta: Mapping[Column, Owing], y: int, half: int, start: int
    ) -> Iterator[tuple[Word, Owing]]:
        """Its words after chi, in an order that needs few registers."""

        @functools.cache
        def b(x: int) -> Owing:
            word, by = source(x, y, half)
            if x == y == 0:
                return self._combine(
                    "eor", self._owing(ANCHOR[half], self.words[word]), theta[0, half]
                )
            mixed = self._combine("eor", theta[word[::2]], self.words[word])
            return Owing(mixed.value, mixed.left + by)

        self.comment(f"plane {y}, {('even', 'odd')[half]} bits")
        for x in ((start + k) % 5 for k in (0, 1, 4, 2, 3)):
            masked = self._combine("bic", b((x + 2) % 5), b((x + 1) % 5))
            yield (x, y, half), self._combine("eor", b(x), masked)

    def round(
        self,
        places: Mapping[Word, Place],
        constant: Callable[[], Value],
        early: int = 0,
        pays: bool = False,
    ) -> None:
        """Writes the new state to `places`. The last `early` planes go into the next round's sums
        while they are still in registers."""
        theta, words, planes = self._theta(), {}, self.order.planes.split()
        for plane in planes:
            for word, new in self._plane(theta, *map(int, plane)):
                if word[:2] == (0, 0):
                    half = Shifted(constant(), ("lsr #31", "lsl #1")[word[2]])
                    new = Owing(self.alu("eor", new.value, half), new.left)
                new = self._owing(0 if pays else OWED[word], new)
                self.write(places[word], new.value)
                words[word] = Owing(self.read(places[word]), new.left)
                if plane in planes[len(planes) - early :]:
                    self._add_to_sum(word, new)
        self.words = words
