"""A field whose operations are calls of routines, for code that must be small.

A formula is recorded, and each of its elements is then given a place. A routine's result may take
the place of one of its operands."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from asmgen.curves.field import Field

SHORT_NAMES = {"multiply": "mul", "square": "sqr", "subtract": "sub", "accumulate": "scale"}
LARGE = ("multiply", "square")


@dataclass(eq=False)
class Name:
    """An element, from the call that makes it to the last that reads it."""

    first: int
    last: int
    place: str = ""
    is_tight: bool = True


@dataclass(frozen=True)
class Call:
    operation: str  # a method of Field
    results: Sequence[Name]
    operands: Sequence[Name]
    factor: int | None = None

    @property
    def routine(self) -> str:
        return SHORT_NAMES.get(self.operation, self.operation)

    @property
    def places(self) -> list[str]:
        return [name.place for name in (*self.results, *self.operands)]

    def in_rows(self) -> list["Call"]:
        """A selection reads its two choices as rows in memory, unless they are the same elements in
        another order."""
        count = len(self.results)
        if self.operation != "select" or len(set(self.operands)) == 2 * count:
            return [self]
        return [Call("select", [x], self.operands[k::count]) for k, x in enumerate(self.results)]

    def __str__(self) -> str:
        results, operands = (", ".join(n.place for n in x) for x in (self.results, self.operands))
        by = f" by {self.factor}" if self.factor else ""
        return f"{results} = {self.operation}({operands}){by}"


def _locals() -> Iterator[str]:
    return (f"t{k}" for k in itertools.count())


class Calls(Field[Name]):
    def __init__(self) -> None:
        self.calls: list[Call] = []
        self._names: list[Name] = []

    def argument(self, place: str, is_tight: bool = True) -> Name:
        self._names.append(Name(-1, -1, place, is_tight))
        return self._names[-1]

    def _call(self, operation: str, *operands: Name, factor: int | None = None) -> Name:
        return self._record(operation, operands, 1, factor)[0]

    def _record(
        self, operation: str, operands: Sequence[Name], count: int, factor: int | None = None
    ) -> list[Name]:
        now, is_tight = len(self.calls), operation in ("add", "subtract", "select")
        results = [Name(now, now, is_tight=is_tight) for _ in range(count)]
        for operand in operands:
            operand.last = now
        self._names += results
        self.calls.append(Call(operation, results, operands, factor))
        return results

    def multiply(self, a: Name, b: Name) -> Name:
        return self._call("multiply", a, b)

    def square(self, a: Name) -> Name:
        return self._call("square", a)

    def add(self, a: Name, b: Name) -> Name:
        return self._call("add", a, b)

    def subtract(self, a: Name, b: Name) -> Name:
        return self._call("subtract", a, b)

    def accumulate(self, a: Name, factor: int, b: Name | None = None) -> Name:
        return self._call("accumulate", *([a, b] if b else [a]), factor=factor)

    def tighten(self, a: Name) -> Name:
        """Routines that need it do that themselves."""
        return a

    def select(self, if_set: Sequence[Name], if_clear: Sequence[Name]) -> list[Name]:
        """The results are the first locals, so they lie side by side."""
        results = self._record("select", [*if_set, *if_clear], len(if_set))
        for result, place in zip(results, _locals(), strict=False):
            result.place = place
        return results

    def comment(self, text: str) -> None:
        """Each call is its own comment."""

    def group(self) -> None:
        """Orders the calls so that products follow products, and squares follow squares. A cache
        of 1 KiB then has to change between the two routines less often."""
        waiting, self.calls, current = self.calls, [], "multiply"
        while waiting:
            unmade = {name for call in waiting for name in call.results}
            ready = (call for call in waiting if unmade.isdisjoint(call.operands))
            call = min(ready, key=lambda c: (c.operation != current, c.operation in LARGE))
            current = call.operation if call.operation in LARGE else current
            for name in (*call.results, *call.operands):
                name.last = len(self.calls)
            for name in call.results:
                name.first = len(self.calls)
            self.calls.append(call)
            waiting.remove(call)

    def finished(self, results: Mapping[str, Name]) -> Self:
        """Puts the results in their places, which also hold what else fits until then."""
        for place, result in results.items():
            result.place, result.last = place, len(self.calls)
        for name in self._names:
            candidates = [name.place] if name.place else itertools.chain(results, _locals())
            name.place = next(place for place in candidates if self._is_free(place, name))
        return self

    @property
    def selects(self) -> bool:
        return any(call.operation == "select" for call in self.calls)

    @property
    def local_places(self) -> list[str]:
        taken = {name.place for name in self._names}
        return list(itertools.takewhile(taken.__contains__, _locals()))

    def _is_free(self, place: str, name: Name) -> bool:
        others = (other for other in self._names if other.place == place and other is not name)
        return all(other.last <= name.first or name.last <= other.first for other in others)


class CallsWithSums(Calls):
    """For routines of which none adds a multiple."""

    def accumulate(self, a: Name, factor: int, b: Name | None = None) -> Name:
        if factor > 1:
            a = self.add(a, a) if factor == 2 else super().accumulate(a, factor)
        return self.add(a, b) if b else a


class CallsWithCombinations(CallsWithSums):
    combines = True

    def combine(self, f: int, a: Name, g: int, b: Name) -> Name:
        return self._call("combine_packed", a, b, factor=f + 256 * g)
