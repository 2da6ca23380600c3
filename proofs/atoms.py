"""The unknown integers of one run. Each has an interval, and is defined by earlier ones."""

import heapq
from collections.abc import Mapping
from dataclasses import dataclass

from proofs.forms import Form

Interval = tuple[int, int]
PRECISION = 2048  # bits below the point in a bound: 32 for each column of the longest product


def interval_of_product(x: Interval, y: Interval) -> Interval:
    corners = [a * b for a in x for b in y]
    return min(corners), max(corners)


@dataclass(slots=True)
class Atom:
    """An input, unless it has one of the three definitions."""

    least: int
    most: int
    address: int | None  # of the instruction that made it
    equals: Form | None = None
    factors: tuple[Form, Form] | None = None
    floor_of: tuple[Form, int] | None = None  # a form and its divisor; the remainder is next
    # It is also this form over 2^bits, which bounds it better than its interval does in a sum.
    ratio: tuple[Form, int] | None = None

    @property
    def is_input(self) -> bool:
        return not (self.equals or self.factors or self.floor_of)


class Atoms:
    are_inputs_free = True  # so that any values of them are a real run

    def __init__(self) -> None:
        self.all: list[Atom] = []
        self.address: int | None = None  # of the instruction that is executing

    def __getitem__(self, number: int) -> Atom:
        return self.all[number]

    def new(self, least: int, most: int) -> tuple[Form, Atom]:
        self.all.append(atom := Atom(least, most, self.address))
        return Form(0, {len(self.all) - 1: 1}), atom

    def interval(self, form: Form) -> Interval:
        """From the intervals of its own atoms."""
        least = most = form.constant
        for number, c in form.terms.items():
            atom = self.all[number]
            least += c * (atom.least if c > 0 else atom.most)
            most += c * (atom.most if c > 0 else atom.least)
        return least, most

    def bounds(self, form: Form) -> Interval:
        """Replaces each carry by (sum - low word) / 2^32, the newest first. The low words of a
        carry chain then cancel, so that a sum of long numbers is bounded as a whole."""
        scaled = form * (1 << PRECISION)
        constant, terms = scaled.constant, scaled.terms
        waiting = [-number for number in terms if self.all[number].ratio]
        heapq.heapify(waiting)
        while waiting:
            ratio = self.all[number := -heapq.heappop(waiting)].ratio
            assert ratio
            if terms[number] & (1 << ratio[1]) - 1 or not terms[number]:
                continue
            factor = terms.pop(number) >> ratio[1]
            constant += factor * ratio[0].constant
            for other, c in ratio[0].terms.items():
                if other not in terms and self.all[other].ratio:
                    heapq.heappush(waiting, -other)
                terms[other] = terms.get(other, 0) + factor * c
        least, most = self.interval(Form(constant, terms))
        plain = self.interval(form)
        return max(plain[0], -(-least >> PRECISION)), min(plain[1], most >> PRECISION)

    def inputs(self) -> list[int]:
        return [number for number, atom in enumerate(self.all) if atom.is_input]

    def evaluate(self, inputs: Mapping[int, int]) -> list[int]:
        """Every atom's value. An input that is not given takes its least."""
        values: list[int] = []
        for number, atom in enumerate(self.all):
            if atom.floor_of:
                value = atom.floor_of[0].at(values) // atom.floor_of[1]
            elif atom.factors:
                value = atom.factors[0].at(values) * atom.factors[1].at(values)
            else:
                value = atom.equals.at(values) if atom.equals else inputs.get(number, atom.least)
            assert atom.least <= value <= atom.most, "the prover has derived a wrong bound"
            assert not atom.equals or atom.equals.at(values) == value, "or a wrong equation"
            values.append(value)
        return values
