"""Polynomials in atoms, and their rewriting by the atoms' definitions."""

import heapq
from collections import defaultdict

from proofs.atoms import Atoms
from proofs.errors import Unproved
from proofs.forms import Form

Monomial = tuple[int, ...]  # in rising order
Polynomial = dict[Monomial, int]
MOST_TERMS = 1_000_000  # a right formula cancels long before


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


def reduced(polynomial: Polynomial, modulus: int) -> Polynomial:
    """A modulus of 0 stands for the integers."""
    if not modulus:
        return {monomial: c for monomial, c in polynomial.items() if c}
    half = modulus // 2
    return {m: r for m, c in polynomial.items() if (r := (c + half) % modulus - half)}


def replaced(polynomial: Polynomial, atom: int, form: Form, modulus: int) -> Polynomial:
    total: Polynomial = {}
    for monomial, c in polynomial.items():
        term = {tuple(other for other in monomial if other != atom): 1}
        for _ in range(monomial.count(atom)):
            term = product(term, of_form(form))
        add_into(total, c, term)
    return reduced(total, modulus)


class Rewriter:
    """Replaces low words and products by their definitions, the newest first. All that uses an
    atom is newer than it, so its terms have had their chance to cancel when its turn comes."""

    def __init__(self, atoms: Atoms, modulus: int) -> None:
        self._atoms, self._modulus = atoms, modulus
        self._definitions: dict[int, Polynomial] = {}

    def _definition(self, number: int) -> Polynomial:
        if number not in self._definitions:
            atom = self._atoms[number]
            whole = (
                of_form(atom.equals) if atom.equals else product(*map(of_form, atom.factors or ()))
            )
            self._definitions[number] = reduced(whole, self._modulus)
        return self._definitions[number]

    def remainder(self, polynomial: Polynomial) -> Polynomial:
        """An equal polynomial in inputs and carries alone."""
        waiting: dict[int, Polynomial] = {-1: {}}  # by the newest atom that has a definition
        order: list[int] = []
        atoms, made = self._atoms.all, 0

        def put(monomial: Monomial, c: int) -> None:
            newest = -1
            for atom in monomial:
                newest = atom if atoms[atom].equals or atoms[atom].factors else newest
            if newest not in waiting:
                waiting[newest] = {}
                heapq.heappush(order, -newest)
            waiting[newest][monomial] = waiting[newest].get(monomial, 0) + c

        for term in polynomial.items():
            put(*term)
        while order:
            number = -heapq.heappop(order)
            terms = reduced(waiting.pop(number), self._modulus)
            definition = self._definition(number) if terms else {}
            if (made := made + len(terms) * len(definition)) > MOST_TERMS:
                raise Unproved("the code's terms do not cancel", self._atoms[number].address)
            for monomial, c in terms.items():
                at = monomial.index(number)
                others = monomial[:at] + monomial[at + 1 :]
                for part, d in definition.items():
                    put(tuple(sorted(others + part)) if others else part, c * d)
        return reduced(waiting[-1], self._modulus)
