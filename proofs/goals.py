"""Settles what a claim says of a finished run."""

import contextlib
import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from proofs import algebra, relations
from proofs.algebra import Polynomial, Rewriter
from proofs.atoms import Interval, interval_of_product
from proofs.errors import Unproved
from proofs.forms import Form, combination
from proofs.integers import Integers
from proofs.samples import Samples
from proofs.values import Value, in_order
from proofs.words import RADIX

NEAR = 64  # atoms
MOST_CARRIES = 48  # that the solver is asked about
LEFT_OVER = "a carry or another term is left over"


@dataclass(frozen=True)
class Bound:
    value: Value
    least: int
    most: int

    def allows(self, number: int, _: Sequence[int]) -> bool:
        return self.least <= number <= self.most


@dataclass(frozen=True)
class Congruence:
    left: Value
    right: Value
    modulus: int  # 0 asks for equality

    @property
    def value(self) -> Value:
        return self.left - self.right

    def allows(self, number: int, _: Sequence[int]) -> bool:
        return not (number % self.modulus if self.modulus else number)


@dataclass(frozen=True)
class Division:
    """result 2^(32 words) = product, modulo an input."""

    result: Value
    is_inner: bool  # then the result is any number for which that holds
    product: Value
    words: int
    modulus: Value

    @property
    def value(self) -> Value:
        return self.result * (1 << 32 * self.words) - self.product

    def allows(self, number: int, atoms: Sequence[int]) -> bool:
        modulus = self.modulus.at(atoms)
        return not (number % modulus if modulus else number)


Goal = Bound | Congruence | Division
Objection = Callable[[Integers, Form, Interval], object]


class Goals:
    def __init__(self, atoms: Integers) -> None:
        self._atoms, self._samples = atoms, Samples(atoms)
        self._rewriters: dict[int, Rewriter] = {}
        self._constants: dict[tuple[Form, Objection], int | None] = {}
        self._cuts: dict[tuple[Value, int], Form | None] = {}
        self._multipliers: dict[Form, Iterator[Form]] = {}

    @contextlib.contextmanager
    def _explained(
        self, goal: str, subject: Value, is_wrong: Callable[[Sequence[int]], bool]
    ) -> Iterator[None]:
        try:
            yield
        except Unproved as unproved:
            inputs = self._samples.failing(is_wrong, unproved.inputs)
            written = (node for node in in_order([subject]) if node.address)
            subject = next(written, subject)
            verdict = "is not" if inputs is not None else "is not shown to be"
            reason = f"{subject.name} {verdict} {goal}: {unproved}".removesuffix(": ")
            raise Unproved(reason, unproved.address or subject.address, inputs) from None

    def settle(self, goal: Goal) -> None:
        value = goal.value

        def is_wrong(atoms: Sequence[int]) -> bool:
            return not goal.allows(value.at(atoms), atoms)

        if isinstance(goal, Bound):
            with self._explained("within its bounds", value, is_wrong):
                self._within(value.linear(), (goal.least, goal.most), is_wrong)
        elif isinstance(goal, Congruence):
            relation = "congruent" if goal.modulus else "equal"
            with self._explained(f"{relation} to its formula", goal.left, is_wrong):
                self._congruent(value, goal.modulus)
        else:
            multiple = self._guess_multiple(goal)
            with self._explained("congruent to its formula", goal.result, is_wrong):
                self._is_zero(value - multiple)

    def unconstrained(
        self, outputs: Mapping[Value, Interval], goals: Sequence[Goal]
    ) -> list[Value]:
        """The outputs that could be off by one, or at an end of their range, and break no goal."""
        free = dict(outputs)
        for goal in goals:
            for output in (value := goal.value).leaves() & free.keys() if free else ():
                run = self._samples.one_run
                (least, most), right = free[output], output.at(run)
                others = min(right + 1, most), max(right - 1, least), least, most
                if not all(goal.allows(value.at(run, {output: other}), run) for other in others):
                    del free[output]
        return list(free)

    def _within(self, form: Form, due: Interval, is_wrong: Callable[[Sequence[int]], bool]) -> None:
        for estimate in self._atoms.interval, self._atoms.bounds:
            least, most = estimate(form)
            if due[0] <= least and most <= due[1]:
                return
        if self._samples.refutes(is_wrong):
            raise Unproved("")
        if (found := relations.objection(self._atoms, form, due)) is not None:
            raise Unproved("", None, found)

    def _congruent(self, difference: Value, modulus: int) -> None:
        nodes = in_order([difference])
        if any(node.quotient for node in nodes) and not any(node.factors for node in nodes):
            self._rounds_alike(difference.linear(), modulus)
        else:
            self._vanishes(self._polynomial(difference, modulus), modulus)

    def _rounds_alike(self, form: Form, modulus: int) -> None:
        """The formula rounds or compares. A count over many coefficients is taken one at a time."""
        if self._is_refuted(form, modulus):
            raise Unproved("")
        atoms, alike = self._atoms, dict[tuple[int, ...], Form]()
        if (
            len(form.terms) > MOST_CARRIES
            or len(relations.ancestors(atoms, form)) > relations.LAST_REACH
        ):
            form = atoms.without_names(form)
            for number, c in form.terms.items():
                cone = relations.ancestors(atoms, term := Form(0, {number: c}))
                inputs = tuple(k for k in cone if atoms[k].is_input)
                alike[inputs] = alike.get(inputs, Form()) + term
        for part in alike.values():
            value = part.at(self._samples.one_run)
            if (found := relations.exact_objection(atoms, part, (value, value))) is not None:
                raise Unproved("", atoms[max(part.terms)].address, found)
            form -= part - value
        if (found := relations.exact_objection(atoms, form, (0, 0), modulus)) is not None:
            raise Unproved("", None, found)

    def _guess_multiple(self, goal: Division) -> Value:
        """The modulus times the words by which the code next multiplies its lowest word. That gives
        an inner result too. Any guess is sound, since the equation is then proved."""
        terms = goal.modulus.linear().terms
        lowest = Form(0, {min(terms, key=lambda atom: abs(terms[atom])): 1} if terms else {})
        if lowest not in self._multipliers:
            pairs = (atom.factors for atom in self._atoms.all if atom.factors)
            self._multipliers[lowest] = (
                x if y == lowest else y for x, y in pairs if lowest in (x, y)
            )
        words = itertools.islice(self._multipliers[lowest], goal.words)
        multiple = (
            Value(combination((RADIX**k, word) for k, word in enumerate(words))) * goal.modulus
        )
        if goal.is_inner:
            number = (goal.product + multiple).at(self._samples.one_run) >> 32 * goal.words
            goal.result.form = self._samples.words_of(number)
            if not goal.result.form:
                raise Unproved(f"no words are found that hold {goal.result.name}")
        return multiple

    def _is_zero(self, value: Value) -> None:
        """Over the integers. All that may be left are carries that outweigh the value itself."""
        left = Rewriter(self._atoms, 0).remainder(self._polynomial(value, 0))
        if left and max(map(abs, self._interval(value))) >= math.gcd(*left.values()):
            newest = max((atom for monomial in left for atom in monomial), default=None)
            raise Unproved(LEFT_OVER, None if newest is None else self._atoms[newest].address)

    def _interval(self, value: Value) -> Interval:
        if value.factors:
            return interval_of_product(*map(self._interval, value.factors))
        if not value.addends:
            return self._atoms.bounds(value.linear())
        ends = [interval_of_product((c, c), self._interval(one)) for c, one in value.addends]
        return sum(least for least, _ in ends), sum(most for _, most in ends)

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
        if modulus % 2 and factor.parts and (factor, modulus) not in self._cuts:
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
        while any(len(monomial) > 1 for monomial in left):
            left = self._without_a_carry(left, modulus)
        form = Form(left.pop((), 0), {atom: c for (atom,), c in left.items()})
        self._carries_cancel(form, modulus)

    def _without_a_carry(self, left: Polynomial, modulus: int) -> Polynomial:
        """The code may reduce a factor that the formula does not. Then an input is left multiplied
        by that reduction's carries. Once they are shown to cancel, one of them is replaced."""
        atoms, pairs = self._atoms, [monomial for monomial in left if len(monomial) == 2]
        inputs = [x for x, y in pairs if not atoms[x].floor_of and atoms[y].floor_of]
        inputs += [y for x, y in pairs if atoms[x].floor_of and not atoms[y].floor_of]
        if inputs and modulus:
            factor = min(inputs)
            terms = {sum(pair) - factor: left[pair] for pair in pairs if factor in pair}
            if math.gcd(terms[carry := max(terms)], modulus) == 1:
                self._carries_cancel(form := Form(left.get((factor,), 0), terms), modulus)
                others = Form(0, {carry: 1}) - form * pow(terms[carry], -1, modulus)
                return algebra.replaced(left, carry, others, modulus)
        newest = max(atom for monomial in left for atom in monomial)
        raise Unproved("products are left over", atoms[newest].address)

    def _carries_cancel(self, form: Form, modulus: int) -> None:
        atoms = self._atoms
        address = atoms[max(form.terms)].address if form.terms else None
        if len(form.terms) > MOST_CARRIES or self._is_refuted(form, modulus):
            raise Unproved(LEFT_OVER, address)
        try:
            form = self._without_constants(form, relations.quick_objection)
            if relations.holds_of_one_product(atoms, form, modulus):
                return
            form = self._without_constants(form, relations.objection)
            found = relations.objection(atoms, form, (0, 0), modulus)
        except Unproved as unproved:
            raise Unproved(str(unproved), address) from None
        if found is not None:
            raise Unproved(LEFT_OVER, address, found)

    def _is_refuted(self, form: Form, modulus: int) -> bool:
        return self._samples.refutes(lambda at: form.at(at) % modulus if modulus else form.at(at))

    def _without_constants(self, form: Form, objection: Objection) -> Form:
        """Takes out those runs of its carries that have only one sum. A cluster may hold several,
        but only a quick objection is worth raising to each of its starts."""
        for cluster, weight in list(_clusters(form)):
            part = Form()
            for number, c in cluster.terms.items():
                part += Form(0, {number: c})
                is_tried = objection is relations.quick_objection or part == cluster
                if is_tried and (value := self._only_value(part, objection)) is not None:
                    form, part = form - (part - value) * weight, Form()
        return form

    def _only_value(self, form: Form, objection: Objection) -> int | None:
        if (key := (form, objection)) not in self._constants:
            value = self._samples.constant(form)
            is_proved = value is not None and objection(self._atoms, form, (value, value)) is None
            self._constants[key] = value if is_proved else None
        return self._constants[key]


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
