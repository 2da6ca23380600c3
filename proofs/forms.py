"""Linear forms with integer coefficients. Atoms are known by their numbers."""

import math
from collections.abc import Iterable, Sequence


class Form:
    __slots__ = ("constant", "terms")

    def __init__(self, constant: int = 0, terms: dict[int, int] | None = None) -> None:
        """It keeps `terms`, in which no coefficient may be zero."""
        self.constant, self.terms = constant, terms or {}

    def __add__(self, other: "Form | int") -> "Form":
        if isinstance(other, int):
            return Form(self.constant + other, self.terms)
        if not (self.terms and other.terms):
            return Form(self.constant + other.constant, self.terms or other.terms)
        terms = self.terms | other.terms
        if len(terms) < len(self.terms) + len(other.terms):
            return combination([(1, self), (1, other)])
        return Form(self.constant + other.constant, terms)

    def __sub__(self, other: "Form | int") -> "Form":
        return self + other * -1

    def __mul__(self, factor: int) -> "Form":
        terms = {atom: c * factor for atom, c in self.terms.items()} if factor else {}
        return Form(self.constant * factor, terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and (self.constant, self.terms) == (
            other.constant,
            other.terms,
        )

    def __hash__(self) -> int:
        return hash((self.constant, frozenset(self.terms.items())))

    def at(self, values: Sequence[int]) -> int:
        return self.constant + sum(c * values[atom] for atom, c in self.terms.items())

    def primitive(self) -> tuple["Form", int]:
        """(a, k) with self = k a, for the largest k."""
        size = math.gcd(self.constant, *self.terms.values()) or 1
        return Form(
            self.constant // size, {atom: c // size for atom, c in self.terms.items()}
        ), size

    def parts(self, bits: int) -> tuple["Form", "Form"]:
        """(a, b) with self = a + 2^bits b, where b has the terms that 2^bits divides."""
        mask = (1 << bits) - 1
        rest = {atom: c for atom, c in self.terms.items() if c & mask}
        whole = {atom: c >> bits for atom, c in self.terms.items() if not c & mask}
        return Form(self.constant & mask, rest), Form(self.constant >> bits, whole)


def combination(parts: Iterable[tuple[int, Form]]) -> Form:
    constant, terms = 0, dict[int, int]()
    for factor, form in parts:
        constant += factor * form.constant
        for atom, c in form.terms.items():
            terms[atom] = terms.get(atom, 0) + factor * c
    return Form(constant, {atom: c for atom, c in terms.items() if c})
