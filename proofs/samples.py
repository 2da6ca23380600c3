"""Concrete runs. They find the words of a value, and inputs that fail; they prove nothing."""

import functools
import itertools
import random
from collections.abc import Callable, Iterator, Mapping, Sequence

from proofs.forms import Form, combination
from proofs.integers import Integers
from proofs.values import Value
from proofs.words import RADIX

RANDOM_RUNS, EDGE_RUNS = 8, 200
MOST_EVALUATIONS = 4_000_000  # of atoms, in the search for an input that fails
MOST_MULTIPLES = 1 << 26  # of the modulus in an element that is not reduced


class Samples:
    def __init__(self, atoms: Integers) -> None:
        self._atoms, self._rng = atoms, random.Random(0)

    def _inputs(self, choose: Callable[[int, int], int]) -> dict[int, int]:
        return {k: choose(self._atoms[k].least, self._atoms[k].most) for k in self._atoms.inputs()}

    def _most(self, least: int, most: int) -> int:
        return most

    def _edge(self, least: int, most: int) -> int:
        near = [least, least, most, most, min(least + 1, most), (least + most + 1) // 2]
        return self._rng.choice([*near, self._rng.randint(least, most)])

    def _random_run(self) -> list[int]:
        return self._atoms.evaluate(self._inputs(self._rng.randint))

    @functools.cached_property
    def one_run(self) -> list[int]:
        return self._random_run()

    @functools.cached_property
    def _runs(self) -> list[list[int]]:
        return [self.one_run, *(self._random_run() for _ in range(RANDOM_RUNS - 1))]

    @functools.cached_property
    def _edge_runs(self) -> list[list[int]]:
        return [self._atoms.evaluate(self._inputs(one)) for one in (self._most, *[self._edge] * 4)]

    @functools.cached_property
    def _multiplicands(self) -> dict[tuple[int, ...], Form]:
        forms = sorted(self._atoms.multiplicands, key=lambda form: sorted(form.terms.items()))
        return {tuple(form.at(run) for run in self._runs): form for form in forms}

    def refutes(self, is_wrong: Callable[[Sequence[int]], object]) -> bool:
        """A quick look, which spares the solver what is plainly false."""
        return any(map(is_wrong, self._runs)) or any(map(is_wrong, self._edge_runs))

    def constant(self, form: Form) -> int | None:
        """Its value, if it seems to have only one."""
        first, *others = {form.at(run) for run in self._runs}
        return None if others else first

    def _number(self, wanted: Sequence[int]) -> Form | None:
        words = []
        for shift in range(0, max(wanted).bit_length(), 32):
            if not (word := self._multiplicands.get(tuple((x >> shift) % RADIX for x in wanted))):
                return None
            words.append((1 << shift, word))
        return combination(words)

    def holder(self, value: Value, modulus: int) -> Form | None:
        """Words that the code multiplies, and that together seem to be congruent to the value."""
        residues = [value.at(run) % modulus for run in self._runs]
        inverse = pow(modulus, -1, RADIX)
        for lowest in self._multiplicands:
            times = [(w - r) * inverse % RADIX for w, r in zip(lowest, residues, strict=True)]
            if max(times) < MOST_MULTIPLES:
                wanted = [r + t * modulus for r, t in zip(residues, times, strict=True)]
                if found := self._number(wanted):
                    return found
        return None

    @functools.cached_property
    def _by_value(self) -> dict[int, Form]:
        return {form.at(self.one_run): form for form in self._atoms.multiplicands}

    def words_of(self, number: int) -> Form | None:
        """Words that the code multiplies, and that make up this number in `one_run`."""
        shifts = range(0, number.bit_length(), 32)
        words = [
            (1 << k, word) for k in shifts if (word := self._by_value.get((number >> k) % RADIX))
        ]
        return combination(words) if words and len(words) == len(shifts) else None

    def _candidates(self, suggested: Mapping[int, int] | None) -> Iterator[Mapping[int, int]]:
        yield suggested or {}
        yield self._inputs(self._rng.randint)
        yield self._inputs(self._most)
        numbers = self._atoms.inputs()
        yield from ({k: run[k] for k in numbers} for run in (*self._edge_runs, *self._runs))
        yield from (self._inputs(self._edge) for _ in range(EDGE_RUNS))

    def failing(
        self, is_wrong: Callable[[Sequence[int]], bool], suggested: Mapping[int, int] | None
    ) -> Mapping[int, int] | None:
        if not self._atoms.are_inputs_free:
            return None
        count = max(3, MOST_EVALUATIONS // len(self._atoms.all))
        candidates = itertools.islice(self._candidates(suggested), count)
        return next((one for one in candidates if is_wrong(self._atoms.evaluate(one))), None)
