"""The integers that a claim speaks of, and the formulas that it makes of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, Self, TypeVar

from proofs.errors import Unproved
from proofs.forms import Form, combination

SIGN = 0  # as a divisor, it gives -1 for a negative number and else 0


@dataclass(eq=False)
class Value:
    """A form, a weighted sum of values, a product of two, or a quotient that is rounded down.

    The operators mean what they do for Python's integers, so one formula serves for both."""

    form: Form | None = None  # a run fills it in, if it is not a constant
    addends: Sequence[tuple[int, "Value"]] = ()
    factors: tuple["Value", "Value"] | None = None
    quotient: tuple["Value", int] | None = None
    name: str = "a value"
    is_secret: bool = True
    address: int | None = None  # of the instruction that last wrote an output

    def __add__(self, other: "Value | int") -> "Value":
        return Value(addends=[(1, self), (1, value_of(other))])

    def __sub__(self, other: "Value | int") -> "Value":
        return Value(addends=[(1, self), (-1, value_of(other))])

    def __rsub__(self, other: int) -> "Value":
        return value_of(other) - self

    def __neg__(self) -> "Value":
        return self * -1

    def __mul__(self, other: "Value | int") -> "Value":
        if isinstance(other, int):
            return Value(addends=[(other, self)], name=self.name)
        return Value(factors=(self, other))

    __radd__, __rmul__ = __add__, __mul__

    def __floordiv__(self, divisor: int) -> "Value":
        if not isinstance(divisor, int) or divisor < 1:
            raise Unproved("a divisor must be a positive constant")
        return Value(quotient=(self, divisor))

    def __mod__(self, divisor: int) -> "Value":
        return self - self // divisor * divisor

    def __lt__(self, other: "Value | int") -> "Value":
        """1 or 0."""
        return -Value(quotient=(self - other, SIGN))

    def __gt__(self, other: "Value | int") -> "Value":
        return value_of(other) < self

    def __bool__(self) -> bool:
        raise Unproved("a claim cannot branch on a value; multiply by the comparison instead")

    @property
    def parts(self) -> Sequence["Value"]:
        if self.quotient:
            return self.quotient[:1]
        return self.factors or [value for _, value in self.addends]

    def linear(self) -> Form:
        if self.factors:
            raise Unproved("a product cannot be an argument, or be given a bound")
        if not (self.form or self.addends):
            raise Unproved(f"{self.name} is used before the function has returned")
        return self.form or combination((c, value.linear()) for c, value in self.addends)

    def at(self, atoms: Sequence[int], instead: Mapping["Value", int] | None = None) -> int:
        if instead and self in instead:
            return instead[self]
        if self.factors:
            return self.factors[0].at(atoms, instead) * self.factors[1].at(atoms, instead)
        if self.addends:
            return sum(c * value.at(atoms, instead) for c, value in self.addends)
        if self.quotient:
            number, divisor = self.quotient[0].at(atoms, instead), self.quotient[1]
            return -(number < 0) if divisor == SIGN else number // divisor
        return self.linear().at(atoms)

    def leaves(self) -> set["Value"]:
        return {node for node in in_order([self]) if not node.parts}


def value_of(number: Value | int) -> Value:
    return Value(Form(number), is_secret=False) if isinstance(number, int) else number


def dot(weights: Iterable[int], values: Iterable[Value]) -> Value:
    return Value(addends=list(zip(weights, values, strict=True)))


class _HasParts(Protocol):
    @property
    def parts(self) -> Sequence[Self]: ...


Node = TypeVar("Node", bound=_HasParts)


def in_order(roots: Sequence[Node]) -> list[Node]:
    """They and all that they are made of, each after its parts. A hash is too deep to recurse."""
    done: dict[Node, None] = {}
    waiting = [(root, False) for root in reversed(roots)]
    while waiting:
        node, has_waited = waiting.pop()
        if node in done:
            continue
        if missing := not has_waited and [(part, False) for part in node.parts if part not in done]:
            waiting += [(node, True), *missing]
        else:
            done[node] = None
    return list(done)
