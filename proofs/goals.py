"""Settles what a claim says of a finished run."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from proofs import algebra, solver
from proofs.algebra import Polynomial, Rewriter
from proofs.errors import Unproved
from proofs.forms import Form
from proofs.integers import Integers
from proofs.samples import Samples
from proofs.values import Value

NEAR = 64  # atoms
MOST_CARRIES = 48  # that the solver is asked about
LEFT_OVER = "a carry or another term is left over"


@dataclass(frozen=True)
class Bound:
    value: Value
    least: int
    most: int

    def allows(self, number: int) -> bool:
        return self.least <= number <= self.most


@dataclass(frozen=True)
class Congruence:
    left: Value
    right: Value
    modulus: int  # 0 asks for equality

    @property
    def value(self) -> Value:
        return self.left - self.right

    def allows(self, number: int) -> bool:
        return not (number % self.modulus if self.modulus else number)


class Goals:
    def __init__(self, atoms: Integers) -> None:
        self._atoms, self._samples = atoms, Samples(atoms)
        self._rewriters: dict[int, Rewriter] = {}
        self._constants: dict[Form, int | None] = {}
        self._cuts: dict[tuple[Value, int], Form | None] = {}

    @contextlib.contextmanager
    def _explained(
        self, goal: str, subject: Value, is_wrong: Callable[[Sequence[int]], bool]
    ) -> Iterator[None]:
        try:
            yield
        except Unproved as unproved:
            inputs = self._samples.failing(is_wrong, unproved.inputs)
            verdict = "is not" if inputs is not None else "is not shown to be"
            reason = f"{subject.name} {verdict} {goal}: {unproved}".removesuffix(": ")
            raise Unproved(reason, unproved.address or subject.address, inputs) from None

    def settle(self, goal: Bound | Congruence) -> None:
        if isinstance(goal, Bound):
            self._within(goal.value, goal.least, goal.most)
        else:
            self._congruent(goal)

    def unconstrained(
        self, outputs: Mapping[Value, tuple[int, int]], goals: Sequence[Bound | Congruence]
    ) -> list[Value]:
        """The outputs that could be off by one, or at an end of their range, and break no goal."""
        free, run = dict(outputs), self._samples.one_run()
        for goal in goals:
            for output in goal.value.leaves() & free.keys():
                (least, most), right = free[output], output.at(run)
                others = min(right + 1, most), max(right - 1, least), least, most
                if not all(goal.allows(goal.value.at(run, {output: other})) for other in others):
                    del free[output]
        return list(free)

    def _within(self, value: Value, least: int, most: int) -> None:
        form = value.linear()
        with self._explained(
            "within its bounds", value, lambda at: not least <= form.at(at) <= most
        ):
            if self._fits(self._atoms.interval(form), least, most):
                return
            if self._samples.refutes(lambda at: not least <= form.at(at) <= most):
                raise Unproved("")
            if not self._fits(self._atoms.bounds(form), least, most):
                found = solver.objection(self._atoms, form, lambda x: (x < least) | (x > most))
                if found is not None:
                    raise Unproved("", None, found)

    @staticmethod
    def _fits(interval: tuple[int, int], least: int, most: int) -> bool:
        return least <= interval[0] and interval[1] <= most

    def _congruent(self, goal: Congruence) -> None:
        left, difference, modulus = goal.left, goal.value, goal.modulus

        def is_wrong(atoms: Sequence[int]) -> bool:
            return not goal.allows(difference.at(atoms))

        with self._explained(
            f"{'congruent' if modulus else 'equal'} to its formula", left, is_wrong
        ):
            self._vanishes(self._polynomial(difference, modulus), modulus)

    def _polynomial(self, value: Value, modulus: int, may_cut: bool = True) -> Polynomial:
        if may_cut and (words := self._cuts.get((value, modulus))):
            return algebra.of_form(words)
        if value.factors:
            for factor in value.factors:
                self._cut(factor, modulus)
            return algebra.product(*(self._polynomial(one, modulus) for one in value.factors))
        total = {} if value.addends else algebra.of_form(value.linear())
        for c, addend in value.addends:
            algebra.add_into(total, c, self._polynomial(addend, modulus))
        return total

    def _cut(self, factor: Value, modulus: int) -> None:
        """Proves that some words hold the factor, so that they can stand for it from then on."""
        if modulus % 2 and (factor, modulus) not in self._cuts:
            if words := self._samples.holder(factor, modulus):
                difference = self._polynomial(factor, modulus, may_cut=False)
                algebra.add_into(difference, -1, algebra.of_form(words))
                self._vanishes(difference, modulus)
            self._cuts[factor, modulus] = words

    def _vanishes(self, polynomial: Polynomial, modulus: int) -> None:
        if modulus not in self._rewriters:
            self._rewriters[modulus] = Rewriter(self._atoms, modulus)
        if not (left := self._rewriters[modulus].remainder(polynomial)):
            return
        newest = max((atom for monomial in left for atom in monomial), default=None)
        address = None if newest is None else self._atoms[newest].address
        if any(len(monomial) > 1 for monomial in left):
            raise Unproved("products are left over", address)
        form = Form(left.pop((), 0), {atom: c for (atom,), c in left.items()})
        is_wrong = self._samples.refutes(
            lambda at: form.at(at) % modulus if modulus else form.at(at)
        )
        if is_wrong or len(form.terms) > MOST_CARRIES:
            raise Unproved(LEFT_OVER, address)
        try:
            for part, factor in list(_clusters(form)):
                if (value := self._only_value(part)) is not None:
                    form -= (part - value) * factor
            found = solver.objection(
                self._atoms, form, lambda x: (x % modulus if modulus else x) != 0
            )
        except Unproved as unproved:
            raise Unproved(str(unproved), address) from None
        if found is not None:
            raise Unproved(LEFT_OVER, address, found)

    def _only_value(self, form: Form) -> int | None:
        if form not in self._constants:
            value = self._samples.constant(form)
            is_proved = (
                value is not None
                and solver.objection(self._atoms, form, lambda x: x != value) is None
            )
            self._constants[form] = value if is_proved else None
        return self._constants[form]


def _clusters(form: Form) -> Iterator[tuple[Form, int]]:
    """Carries that are near one another and weigh the same mostly come from one field operation,
    and cancel among themselves. Gives each such part, with its weight."""
    terms, weight = dict[int, int](), 0
    for atom, c in sorted(form.terms.items()):
        if terms and (abs(c) != abs(weight) or atom - max(terms) > NEAR):
            yield Form(0, terms), weight
            terms = {}
        weight = weight if terms else c
        terms[atom] = c // weight
    if terms:
        yield Form(0, terms), weight
