"""The integers that a claim speaks of, and the formulas that it makes of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from proofs.errors import Unproved
from proofs.forms import Form, combination


@dataclass(eq=False)
class Value:
    """A form, a weighted sum of values, or a product of two."""

    form: Form | None = None
    addends: Sequence[tuple[int, "Value"]] = ()
    factors: tuple["Value", "Value"] | None = None
    name: str = "a value"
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
            return Value(addends=[(other, self)], name=self.name, address=self.address)
        return Value(factors=(self, other))

    __radd__, __rmul__ = __add__, __mul__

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
        return self.linear().at(atoms)

    def leaves(self) -> set["Value"]:
        parts = self.factors or [value for _, value in self.addends]
        return {leaf for part in parts for leaf in part.leaves()} if parts else {self}


def value_of(number: Value | int) -> Value:
    return Value(Form(number)) if isinstance(number, int) else number


def dot(weights: Iterable[int], values: Iterable[Value]) -> Value:
    return Value(addends=list(zip(weights, values, strict=True)))
