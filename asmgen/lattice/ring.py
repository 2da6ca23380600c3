"""A ring Z_q[x] / (x^n + 1), and what a transform needs of its arithmetic."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Protocol

from asmgen.m4 import Loop, Value


class Ring(Protocol):
    @property
    def n(self) -> int: ...

    @property
    def q(self) -> int: ...

    @property
    def layers(self) -> int: ...

    def zeta(self, node: int) -> int:
        """The twiddle of a node in the tree of butterflies, where k has the children 2k, 2k + 1."""


@dataclass(frozen=True)
class StandardRing:
    """That of FIPS 203 or 204."""

    q: int
    layers: int
    root: int  # of unity, of order 2^(layers + 1)
    n: int = 256

    def zeta(self, node: int) -> int:
        return pow(self.root, int(f"{node:0{self.layers}b}"[::-1], 2), self.q)


def centred(x: int, q: int) -> int:
    return (x + q // 2) % q - q // 2


@dataclass(frozen=True)
class Bounded:
    """A register whose coefficients each have a magnitude of at most `bound`."""

    value: Value
    bound: int


class Arithmetic(ABC):
    """Modulo q, within one loop. It raises OverflowError where a coefficient might not fit."""

    per_word: int  # coefficients
    limit: int  # of a bound
    reduced: int  # the most that a product can be
    add: str  # the instructions
    subtract: str

    def __init__(self, ring: Ring, loop: Loop) -> None:
        self.ring, self.loop = ring, loop

    @abstractmethod
    def constants(self, w: int) -> tuple[int, ...]:
        """The words by which `times` takes a constant."""

    @abstractmethod
    def times(self, x: Bounded, *w: Value) -> Bounded: ...

    def sum_and_difference(self, x: Bounded, y: Bounded) -> tuple[Bounded, Bounded]:
        total, difference = (self.loop.op(op, x.value, y.value) for op in (self.add, self.subtract))
        return self.checked(total, x.bound + y.bound), self.checked(difference, x.bound + y.bound)

    def butterfly(self, x: Bounded, y: Bounded, *w: Value) -> tuple[Bounded, Bounded]:
        return self.sum_and_difference(x, self.times(y, *w))

    def checked(self, value: Value, bound: int) -> Bounded:
        if bound > self.limit:
            raise OverflowError(f"a coefficient of {32 // self.per_word} bits cannot hold {bound}")
        return Bounded(value, bound)
