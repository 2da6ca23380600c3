"""Decides what the atoms' definitions imply about a form, by stating some of them to the solver.
To leave one out is sound, and so is to state only a sum of several, or to allow fractions."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from proofs import products
from proofs.atoms import PRECISION, Atoms, Interval
from proofs.forms import Form, combination
from proofs.solver import System

FIRST_REACH, LAST_REACH, LONGEST_CHAINS = 12, 200, 8000  # equations
FEW_VALUES = 1 << 10  # of an atom whose being whole is likely to matter
QUICK_TRIES = 3
ZERO = 0, 0


def _mask(atoms: Atoms, number: int) -> tuple[Form, Form] | None:
    """The factors of a product, if the first is a bit."""
    factors = atoms[number].factors
    orders = (factors, factors[::-1]) if factors else ()
    return next((order for order in orders if atoms.interval(order[0]) == (0, 1)), None)


def _equation(atoms: Atoms, number: int) -> Form:
    """It is zero. A quotient has none of its own: its remainder's says all."""
    atom = atoms[number]
    whole, bits = atom.ratio or (atom.equals or Form(), 0)
    return Form(0, {number: 1 << bits}) - whole


def ancestors(atoms: Atoms, form: Form, through_masks: bool = False) -> list[int]:
    """The atoms on which the form depends, the newest first. A product's factors do not count."""
    seen = set(waiting := list(form.terms))
    while waiting:
        atom = atoms[number := waiting.pop()]
        if atom.floor_of:
            parents = {number + 1}
        elif atom.equals:
            parents = set((atom.ratio[0] if atom.ratio else atom.equals).terms)
        else:
            factors = _mask(atoms, number) if through_masks else None
            parents = {parent for factor in factors or () for parent in factor.terms}
        waiting += sorted(parents - seen)
        seen |= parents
    return sorted(seen, reverse=True)


def _defined(atoms: Atoms, numbers: Sequence[int]) -> list[int]:
    return [k for k in numbers if atoms[k].equals and not atoms[k].floor_of]


def _reaches(count: int, most: int) -> Iterator[int]:
    """Most carries depend on few equations."""
    reach = FIRST_REACH
    while reach < min(count, most):
        yield reach
        reach *= 2
    yield min(count, most)


def _exact(atoms: Atoms, form: Form, stated: Sequence[int], masks: Sequence[int] = ()) -> System:
    rows = [_equation(atoms, number) for number in stated]
    factors = {number: pair for number in masks if (pair := _mask(atoms, number))}
    forms = form, *rows, *(factor for pair in factors.values() for factor in pair)
    used = {number for one in forms for number in one.terms} | factors.keys()
    intervals = {number: (atoms[number].least, atoms[number].most) for number in used}
    return System(form, intervals, used, [(row, ZERO) for row in rows], factors)


def _chains(atoms: Atoms, form: Form, stated: Sequence[int]) -> list[Form]:
    """Adds up the equations of each carry chain, so that its inner carries cancel. Each is scaled
    so that a word has opposite weights in the one that makes it and in the one that takes it."""
    equations = {number: _equation(atoms, number) for number in stated}
    uses = Counter(atom for one in (form, *equations.values()) for atom in one.terms)
    rows: list[dict[int, int]] = []  # the constant is under -1
    taker: dict[
        int, tuple[dict[int, int], int]
    ] = {}  # a row, and the atom's factor in one equation
    for number, equation in equations.items():
        carry = number - 1 if atoms[number - 1].floor_of else number
        (row, factor), c = taker.get(carry, ({}, 0)), equation.terms.get(carry, 1)
        if abs(c) > 1 and uses[carry] == 2 and abs(factor) == 1 and row[carry] % c == 0:
            scale = -row[carry] // c
        else:
            weight = taker.get(number, ({}, 0))[0].get(number, 0)
            scale = -weight // equation.terms[number] or 1 << PRECISION
            rows.append(row := {})
        for atom, c in (*equation.terms.items(), (-1, equation.constant)):
            row[atom] = row.get(atom, 0) + scale * c
            taker[atom] = row, c
    return [Form(row.pop(-1), {atom: c for atom, c in row.items() if c}) for row in rows]


def _relaxed(atoms: Atoms, form: Form, rows: Sequence[tuple[Form, Interval]]) -> System:
    """Words that occur only together, in one proportion, are one long number to the solver."""
    forms = [form, *(row for row, _ in rows)]
    columns = defaultdict[int, list[tuple[int, int]]](list)
    for k, one in enumerate(forms):
        for number, c in one.terms.items():
            columns[number].append((k, c))
    whole, numbers = set[int](), defaultdict[object, dict[int, int]](dict)
    for number, column in sorted(columns.items()):
        atom = atoms[number]
        is_narrow = atom.most - atom.least < FEW_VALUES and not atom.factors
        if is_narrow or (atom.floor_of and number in form.terms):
            whole.add(number)
        size = math.gcd(*(c for _, c in column)) * (1 if column[0][1] > 0 else -1)
        key = number if number in whole else tuple((k, c // size) for k, c in column)
        numbers[key][number] = size
    intervals, terms = {}, [dict[int, int]() for _ in forms]
    for words in numbers.values():
        first = min(words)
        long = Form(0, words).primitive()[0] * (-1 if words[first] < 0 else 1)
        intervals[first] = atoms.interval(long)
        for k, c in columns[first]:
            terms[k][first] = c // long.terms[first]
    goal, *others = (Form(one.constant, new) for one, new in zip(forms, terms, strict=True))
    return System(
        goal, intervals, whole, [(one, row[1]) for one, row in zip(others, rows, strict=True)]
    )


def _in_chains(atoms: Atoms, form: Form, stated: Sequence[int], bounds_products: bool) -> System:
    chains = _chains(atoms, form, stated)
    rows = [(chain.primitive()[0], ZERO) for chain in chains]
    if bounds_products:
        total = combination((1, chain) for chain in chains)
        rows += products.bounded(atoms, total, lambda factor: _interval(atoms, factor))
    return _relaxed(atoms, form, rows)


def _interval(atoms: Atoms, form: Form) -> Interval:
    """Of a factor. One that has been reduced has an input's bound, and a sum of two twice that."""
    cone, (least, most) = ancestors(atoms, form), atoms.bounds(form)
    inputs = {atoms[k].most for k in cone if atoms[k].is_input and atoms[k].most >> 32}
    for bound in sorted(times * one for one in inputs for times in (1, 2)):
        guess = max(least, -bound), min(most, bound)
        if guess != (least, most):
            system = _in_chains(atoms, form, _defined(atoms, cone)[:LAST_REACH], False)
            if system.objection(guess) is None:
                return guess
    return least, most


def _has_simple_products(atoms: Atoms, cone: Sequence[int]) -> bool:
    """Whether it has products, and none of them is of an earlier one."""
    factors = (factor for number in cone for factor in atoms[number].factors or ())
    words = Form(0, {number: 1 for factor in factors for number in factor.terms})
    return bool(words.terms) and not any(atoms[k].factors for k in ancestors(atoms, words))


def _systems(atoms: Atoms, form: Form) -> Iterator[System]:
    """From the cheapest question on."""
    stated = _defined(atoms, cone := ancestors(atoms, form))
    for reach in _reaches(len(stated), LONGEST_CHAINS):
        yield _in_chains(atoms, form, stated[:reach], False)
    if len(stated) <= LONGEST_CHAINS and _has_simple_products(atoms, cone):
        yield _in_chains(atoms, form, stated, True)
    near = [n for n in stated if not any(atoms[k].factors for k in _equation(atoms, n).terms)]
    for reach in _reaches(len(near), LAST_REACH):
        yield _exact(atoms, form, near[:reach])
    if len(near) < len(stated) <= 4 * FIRST_REACH:
        yield _exact(atoms, form, stated)


def _first_proof(
    systems: Iterable[System], allowed: Interval, modulus: int
) -> dict[int, int] | None:
    found: dict[int, int] | None = {}
    for system in systems:
        if modulus and not system.goal.terms.keys() <= system.whole:
            continue
        if (found := system.objection(allowed, modulus)) is None:
            break
    return found


def objection(
    atoms: Atoms, form: Form, allowed: Interval, modulus: int = 0
) -> dict[int, int] | None:
    """None if the form, or its remainder, is always within that. Otherwise values of atoms, which
    may not really fail, since the solver is not told all."""
    return _first_proof(_systems(atoms, form), allowed, modulus)


def quick_objection(atoms: Atoms, form: Form, allowed: Interval) -> dict[int, int] | None:
    """The same from the nearest equations alone."""
    return _first_proof(itertools.islice(_systems(atoms, form), QUICK_TRIES), allowed, 0)


def holds_of_one_product(atoms: Atoms, form: Form, modulus: int) -> bool:
    """Whether the bounds of one multiplication's factors show that the form's remainder is zero."""
    stated = _defined(atoms, cone := ancestors(atoms, form))
    if len(stated) > LONGEST_CHAINS or not _has_simple_products(atoms, cone):
        return False
    return _first_proof([_in_chains(atoms, form, stated, True)], ZERO, modulus) is None


def exact_objection(
    atoms: Atoms, form: Form, allowed: Interval, modulus: int = 0
) -> dict[int, int] | None:
    """The same with all definitions at once, for what a few instructions do to one coefficient."""
    cone = ancestors(atoms, form, through_masks=True)
    stated = _defined(atoms, cone)[:LAST_REACH]
    return _exact(atoms, form, stated, cone[: 2 * LAST_REACH]).objection(allowed, modulus)
