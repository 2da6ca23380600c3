"""Polynomials in atoms, and their rewriting by the atoms' definitions."""

import heapq
from collections import defaultdict

from proofs.atoms import Atoms
from proofs.errors import Unproved
from proofs.forms import Form

Monomial = tuple[int, ...]  # in rising order
Polynomial = dict[Monomial, int]
MOST_TERMS = 400_000  # a right formula cancels long before


def of_form(form: Form) -> Polynomial:
    return {(atom,): c for atom, c in form.terms.items()} | {(): form.constant}


def add_into(total: Polynomial, factor: int, other: Polynomial) -> None:
    for monomial, c in other.items():
        total[monomial] = total.get(monomial, 0) + factor * c


def product(x: Polynomial, y: Polynomial) -> Polynomial:
    if len(x) * len(y) > MOST_TERMS:
        raise Unproved("the code does not multiply the factors that the formula does")
    total: Polynomial = defaultdict(int)
    for left, a in x.items():
        for right, b in y.items():
            total[tuple(sorted(left + right))] += a * b
    return total


class Rewriter:
    """Replaces low words and products by their definitions, the newest first. All that uses an
    atom is newer than it, so its terms have had their chance to cancel when its turn comes."""

    def __init__(self, atoms: Atoms, modulus: int) -> None:
        """A modulus of 0 stands for the integers."""
        self._atoms, self._modulus = atoms, modulus
        self._is_defined = [bool(atom.equals or atom.factors) for atom in atoms.all]
        self._definitions: dict[int, Polynomial] = {}

    def _definition(self, number: int) -> Polynomial:
        if number not in self._definitions:
            atom = self._atoms[number]
            factors = atom.factors or (atom.equals or Form(), Form(1))
            self._definitions[number] = self._reduced(product(*map(of_form, factors)))
        return self._definitions[number]

    def _reduced(self, polynomial: Polynomial) -> Polynomial:
        if not (modulus := self._modulus):
            return {monomial: c for monomial, c in polynomial.items() if c}
        half = modulus // 2
        return {m: r for m, c in polynomial.items() if (r := (c + half) % modulus - half)}

    def remainder(self, polynomial: Polynomial) -> Polynomial:
        """An equal polynomial in inputs and carries alone."""
        waiting: dict[int, Polynomial] = {-1: {}}  # by the newest atom that has a definition
        order: list[int] = []
        is_defined, made = self._is_defined, 0

        def put(monomial: Monomial, c: int) -> None:
            newest = -1
            for atom in monomial:
                newest = atom if is_defined[atom] else newest
            if newest not in waiting:
                waiting[newest] = {}
                heapq.heappush(order, -newest)
            waiting[newest][monomial] = waiting[newest].get(monomial, 0) + c

        for term in polynomial.items():
            put(*term)
        while order:
            number = -heapq.heappop(order)
            terms = self._reduced(waiting.pop(number))
            definition = self._definition(number) if terms else {}
            if (made := made + len(terms) * len(definition)) > MOST_TERMS:
                raise Unproved("the code's terms do not cancel", self._atoms[number].address)
            for monomial, c in terms.items():
                at = monomial.index(number)
                others = monomial[:at] + monomial[at + 1 :]
                for part, d in definition.items():
                    put(tuple(sorted(others + part)) if others else part, c * d)
        return self._reduced(waiting[-1])
