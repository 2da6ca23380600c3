"""Asks z3 about linear systems.

No answer depends on the machine. A question is a text in which the unknowns are numbered afresh, it
goes to a new context, and its only limit is a count of steps. z3's default solver is not used,
since that changes its tactics by the clock."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, field

import z3

from proofs.atoms import Interval
from proofs.errors import Unproved
from proofs.forms import Form

MOST_STEPS = 60_000_000  # z3's own measure of work; the hardest shipped query takes 4.4 million


@dataclass
class System:
    """What is known of a form's unknowns. Those that are not `whole` may be fractions."""

    goal: Form
    intervals: dict[int, Interval]
    whole: set[int]
    rows: list[tuple[Form, Interval]]
    masks: dict[int, tuple[Form, Form]] = field(default_factory=dict)  # a bit times a form

    def __post_init__(self) -> None:
        self._names = {number: f"v{k}" for k, number in enumerate(sorted(self.intervals))}

    def _sum(self, form: Form) -> str:
        terms = (f"(* {c} {self._names[number]})" for number, c in sorted(form.terms.items()))
        return f"(+ 0 {form.constant} {' '.join(terms)})"

    def _lines(self) -> Iterator[str]:
        for number, name in self._names.items():
            least, most = self.intervals[number]
            yield f"(declare-const {name} {'Int' if number in self.whole else 'Real'})"
            yield f"(assert (<= {least} {name} {most}))"
            if number in self.whole and most - least <= 2:  # the solver then tries each case
                yield f"(assert (or {' '.join(f'(= {name} {k})' for k in range(least, most + 1))}))"
        for form, (least, most) in self.rows:
            relation = f"= {least} {{}}" if least == most else f"<= {least} {{}} {most}"
            yield f"(assert ({relation.format(self._sum(form))}))"
        for number, (bit, form) in sorted(self.masks.items()):
            masked = f"(ite (= {self._sum(bit)} 0) 0 {self._sum(form)})"
            yield f"(assert (= {self._names[number]} {masked}))"
        yield f"(declare-const goal {'Int' if self.goal.terms.keys() <= self.whole else 'Real'})"
        yield f"(assert (= goal {self._sum(self.goal)}))"

    def objection(self, allowed: Interval, modulus: int = 0) -> dict[int, int] | None:
        """None if the goal, or its remainder, is always within that. Otherwise whole unknowns with
        which it is not. The true goal is an integer, so it errs by at least one if at all."""
        goal = f"(mod goal {modulus})" if modulus else "goal"
        wrong = f"(assert (or (<= {goal} {allowed[0] - 1}) (>= {goal} {allowed[1] + 1})))"
        model = _model("\n".join([*self._lines(), wrong]), MOST_STEPS)
        if model is None:
            return None
        return {number: model[name] for number, name in self._names.items() if name in model}


@functools.lru_cache(maxsize=4096)
def _model(text: str, steps: int) -> dict[str, int] | None:
    solver = z3.SimpleSolver(ctx=z3.Context())
    solver.set(rlimit=steps)
    solver.from_string(text)
    if (verdict := solver.check()) == z3.unknown:
        raise Unproved("the solver gave up at its limit")
    if verdict == z3.unsat:
        return None
    model = solver.model()
    return {one.name(): model[one].as_long() for one in model if z3.is_int_value(model[one])}
