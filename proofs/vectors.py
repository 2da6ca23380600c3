"""The strings of bits that a claim speaks of, and the formulas that it makes of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from proofs.errors import Unproved

Operation = Literal["input", "constant", "pick", "xor", "and", "add"]


@dataclass(frozen=True, eq=False)
class Vector:
    """Bit 0 is the lowest. A sum is taken modulo 2^width."""

    width: int
    operation: Operation = "input"
    parts: Sequence["Vector"] = ()
    number: int = 0  # of a constant
    places: Sequence[int] = ()  # that are picked from its parts, which follow one another

    def _with(self, operation: Operation, other: "Vector | int") -> "Vector":
        other = constant(other, self.width) if isinstance(other, int) else other
        if other.width != self.width:
            raise Unproved(f"a formula combines {self.width} bits with {other.width}")
        return Vector(self.width, operation, (self, other))

    def __xor__(self, other: "Vector | int") -> "Vector":
        return self._with("xor", other)

    def __and__(self, other: "Vector | int") -> "Vector":
        return self._with("and", other)

    def __add__(self, other: "Vector | int") -> "Vector":
        return self._with("add", other)

    def __invert__(self) -> "Vector":
        return self ^ -1

    def __rshift__(self, by: int) -> "Vector":
        return joined([self, constant(0, by)]).pick(range(by, by + self.width))

    def pick(self, places: Iterable[int]) -> "Vector":
        """Bit k of the result is the one at the kth place."""
        chosen = tuple(places)
        return Vector(len(chosen), "pick", (self,), places=chosen)

    def rotated(self, right: int) -> "Vector":
        return self.pick((k + right) % self.width for k in range(self.width))

    def swapped(self) -> "Vector":
        """With its bytes in the opposite order."""
        return self.pick(self.width - 8 - k // 8 * 8 + k % 8 for k in range(self.width))


def constant(number: int, width: int) -> Vector:
    return Vector(width, "constant", number=number % 2**width)


def joined(vectors: Sequence[Vector]) -> Vector:
    """The first is the lowest."""
    width = sum(vector.width for vector in vectors)
    return Vector(width, "pick", tuple(vectors), places=range(width))
