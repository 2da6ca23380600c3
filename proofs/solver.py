"""Asks z3 about a few carries, in linear integer arithmetic. A product is only an interval here."""

from collections.abc import Callable, Iterator
from typing import Any

import z3

from proofs.atoms import Atom, Atoms
from proofs.errors import Unproved
from proofs.forms import Form

MOST_STEPS = 10_000_000  # z3's own measure of work, which is the same on every machine
MOST_SECONDS = 120
FIRST_REACH, LAST_REACH = 24, 400  # relations

Condition = Callable[[Any], Any]  # of an expression of z3


def _relation(atom: Atom) -> tuple[Form, int] | None:
    """The atom is this form over 2^bits, rounded down."""
    return (atom.equals, 0) if atom.equals else atom.floor_of


def _ancestors(atoms: Atoms, form: Form, through_products: bool) -> list[int]:
    """The atoms on which the form depends and that have a relation, the newest first."""
    found, seen = [], set(waiting := list(form.terms))
    while waiting:
        relation = _relation(atoms[number := waiting.pop()])
        if relation and (through_products or not any(atoms[k].factors for k in relation[0].terms)):
            found.append(number)
            waiting += relation[0].terms.keys() - seen
            seen |= relation[0].terms.keys()
    return sorted(found, reverse=True)


def _selections(atoms: Atoms, form: Form) -> Iterator[list[int]]:
    """Ever more relations. To leave one out is sound, and most carries depend on few."""
    near, reach = _ancestors(atoms, form, False), FIRST_REACH
    while reach < min(len(near), LAST_REACH):
        yield near[:reach]
        reach = reach * 3 // 2
    yield near[:LAST_REACH]
    if len(near) < len(every := _ancestors(atoms, form, True)) <= LAST_REACH:
        yield every


def _search(
    atoms: Atoms, form: Form, is_wrong: Condition, stated: list[int]
) -> dict[int, int] | None:
    context = z3.Context()  # a new one, so that no answer depends on an earlier question
    solver, names = z3.Solver(ctx=context), dict[int, Any]()
    solver.set(rlimit=MOST_STEPS, timeout=1000 * MOST_SECONDS)

    def name(number: int) -> Any:
        if number not in names:
            atom, names[number] = atoms[number], z3.Int(f"a{number}", context)
            if atom.most - atom.least <= 2:  # the solver then tries each case
                solver.add(z3.Or([names[number] == k for k in range(atom.least, atom.most + 1)]))
            solver.add(atom.least <= names[number], names[number] <= atom.most)
        return names[number]

    def expression(one: Form) -> Any:
        return z3.Sum(
            z3.IntVal(one.constant, context), *(c * name(k) for k, c in one.terms.items())
        )

    for number in stated:
        whole, bits = _relation(atoms[number]) or (Form(), 0)
        rest = expression(whole) - name(number) * (1 << bits)
        solver.add([rest >= 0, rest <= (1 << bits) - 1] if bits else rest == 0)
    solver.add(is_wrong(expression(form)))
    if (verdict := solver.check()) == z3.unknown:
        raise Unproved("the solver gave up at its limit")
    if verdict == z3.unsat:
        return None
    model = solver.model()
    return {k: model.eval(names[k], True).as_long() for k in atoms.inputs() if k in names}


def objection(atoms: Atoms, form: Form, is_wrong: Condition) -> dict[int, int] | None:
    """None if the form's value is never wrong. Otherwise inputs, which may not really fail, since
    the solver chooses the products freely."""
    found = None
    for stated in _selections(atoms, form):
        if (found := _search(atoms, form, is_wrong, stated)) is None:
            break
    return found
