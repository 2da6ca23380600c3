"""Polynomials over GF(2). One is a set of monomials, held in an integer, so that XOR is XOR.
The lowest bit is the constant term, so 0 and 1 stand for themselves."""

from collections.abc import Iterator

FEW_TERMS = 4  # enough for any way to write SHA-2's choice and majority


class Booleans:
    """Equal polynomials are equal bits. The converse fails only where a product has a name."""

    def __init__(self) -> None:
        self._monomials: list[frozenset[int]] = [frozenset()]
        self._places: dict[frozenset[int], int] = {}
        self._named: dict[tuple[int, int], int] = {}

    def _term(self, monomial: frozenset[int]) -> int:
        if monomial not in self._places:
            self._places[monomial] = len(self._monomials)
            self._monomials.append(monomial)
        return 1 << self._places[monomial]

    def _terms(self, x: int) -> Iterator[frozenset[int]]:
        while x:
            yield self._monomials[place := x.bit_length() - 1]
            x ^= 1 << place

    def unknown(self) -> int:
        return self._term(frozenset([len(self._monomials)]))

    def product(self, x: int, y: int) -> int:
        """Constant terms come out first, so that a complement gives no new name."""
        if x < 2 or y < 2:
            return x * y
        if x & 1:
            return self.product(x ^ 1, y) ^ y
        if y & 1:
            return self.product(x, y ^ 1) ^ x
        if x.bit_count() > FEW_TERMS or y.bit_count() > FEW_TERMS:
            if (key := (min(x, y), max(x, y))) not in self._named:
                self._named[key] = len(self._monomials)
                self.unknown()
            return 1 << self._named[key]
        total = 0
        for left in self._terms(x):
            for right in self._terms(y):
                total ^= self._term(left | right)
        return total
