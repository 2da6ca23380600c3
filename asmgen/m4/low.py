"""Decides which values get r0-r7, so that as many instructions as possible can be 16 bits long.

Given any allocation, a *choice* says which of its registers stand for low ones at some moment. Of
fourteen there are only 3,003, and a register can change sides only with another while both are
free. So Viterbi's algorithm finds the best run of choices, together with the states of `short`.
"""

import functools
import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy
from numpy.typing import NDArray

from asmgen.m4 import short
from asmgen.m4.ops import Op, Value
from asmgen.m4.short import ALIGNED, LOW, NEVER_STALL, STATES

# A cost is in halfwords above the best, by state and choice. This bound keeps it in a byte.
HOPELESS = 60
MOVE = 4  # the price of bringing a result to its register
Costs = NDArray[numpy.int8]


class _Choices:
    """Each is a mask of the registers that are low."""

    def __init__(self, registers: int, low: int) -> None:
        self.masks = numpy.array([m for m in range(1 << registers) if m.bit_count() == low])
        self.missing = functools.cache(self._missing)
        self.exchanged = functools.cache(self._exchanged)

    def _missing(self, mask: int) -> Costs:
        """Rules out the choices in which some of these registers are high."""
        return numpy.where(self.masks & mask == mask, 0, HOPELESS).astype(numpy.int8)

    def _exchanged(self, one: int, other: int) -> NDArray[numpy.intp]:
        differ = (self.masks >> one ^ self.masks >> other) & 1
        exchanged = self.masks ^ differ * (1 << one | 1 << other)
        return numpy.asarray(numpy.searchsorted(self.masks, exchanged))

    def wrong(self, register: int, is_low: bool, price: int) -> Costs:
        return numpy.where(self.masks >> register & 1 == is_low, 0, price).astype(numpy.int8)


_choices = functools.cache(_Choices)


@dataclass(frozen=True)
class _Step:
    """An instruction. It is short if the registers of one mask are low before it, and those of the
    other after it."""

    is_access: bool
    needs: tuple[int, int] | None
    made: Sequence[tuple[Value, int]]  # the values that begin here, with their registers
    free: Sequence[int]  # those registers, and all others that are free

    @property
    def exchanges(self) -> list[tuple[int, int]]:
        return [(one, other) for _, one in self.made for other in self.free if other != one]


def _steps(ops: Sequence[Op], number: Mapping[Value, int], registers: int) -> Iterator[_Step]:
    last_use = {value: op for op in ops for value in op.inputs}
    made = {value for op in ops for value in op.outputs}
    taken = {number[value] for value in last_use if value not in made}
    all_forms = iter(short.forms([statement for op in ops for statement in op.statements]))
    for op in ops:
        forms = [next(all_forms) for _ in op.statements]
        dying = {name for name, value in op.slots.items() if last_use.get(value) is op}
        needs = None
        for form in forms[0] if len(forms) == 1 else []:
            if form.same and form.same[0] != form.same[1] and form.same[1] not in dying:
                continue
            if LOW.issuperset(name for name in form.low if name not in op.slots):
                low = {op.slots[name] for name in form.low if name in op.slots}
                before, after = ({number[v] for v in low & {*vs}} for vs in (op.inputs, op.outputs))
                needs = sum(1 << k for k in before), sum(1 << k for k in after)
                break
        taken -= {number[op.slots[name]] for name in dying}
        taken |= {number[value] for value in op.outputs[: op.tied]}
        if forms:
            fresh = [(value, number[value]) for value in op.outputs[op.tied :]]
            free = [k for k in range(registers) if k not in taken]
            yield _Step(short.is_access(op.statements[0]), needs, fresh, free)
        taken |= {number[value] for value in op.outputs}
        taken -= {number[value] for value in op.outputs if value not in last_use}


def _advanced(costs: Costs, step: _Step, is_short: bool, choices: _Choices) -> Costs:
    result = numpy.full_like(costs, HOPELESS)
    for state in STATES:
        after, stalls = short.advance(state, is_short, step.is_access)
        price = NEVER_STALL * stalls - is_short
        numpy.minimum(result[after], costs[state] + price, out=result[after])
    for pair in step.exchanges:
        numpy.minimum(result, result.take(choices.exchanged(*pair), axis=1), out=result)
    return result


def _forward(costs: Costs, step: _Step, choices: _Choices) -> Costs:
    result = _advanced(costs, step, False, choices)
    if step.needs:
        before, after = map(choices.missing, step.needs)
        numpy.minimum(result, _advanced(costs + before, step, True, choices) + after, out=result)
        result -= result.min()
    return numpy.minimum(result, HOPELESS, out=result)


def _backward(costs: Costs, step: _Step, choices: _Choices, to: tuple[int, int]) -> tuple[int, int]:
    """The state and choice from which the step best leads to these."""
    origins = [to[1]]
    for pair in reversed(step.exchanges):
        origins = list(dict.fromkeys([*origins, *(choices.exchanged(*pair)[k] for k in origins)]))
    ways = []
    for state, is_short in itertools.product(STATES, (False, True)):
        after, stalls = short.advance(state, is_short, step.is_access)
        if after == to[0] and (step.needs or not is_short):
            early, late = map(choices.missing, step.needs if step.needs and is_short else (0, 0))
            price = NEVER_STALL * stalls - is_short + int(late[to[1]])
            ways += [(price + int(costs[state, k]) + int(early[k]), state, k) for k in origins]
    return min(ways, key=lambda way: way[0])[1:]


def low_values(
    ops: Sequence[Op],
    names: Mapping[Value, str],
    arguments: Collection[Value],
    results: Mapping[str, Value],
) -> set[Value]:
    """Those to put in low registers, if no more registers are to be used than `names` uses."""
    registers = sorted(set(names.values()))
    number = {value: registers.index(name) for value, name in names.items()}
    choices = _choices(len(registers), len(LOW.intersection(registers)))
    costs = numpy.full((len(STATES), len(choices.masks)), HOPELESS, numpy.int8)
    costs[ALIGNED] = 0
    for value in (value for value in arguments if value in names):
        costs = numpy.maximum(costs, choices.wrong(number[value], names[value] in LOW, HOPELESS))
    history = []
    for step in _steps(ops, number, len(registers)):
        history.append((costs, step))
        costs = _forward(costs, step, choices)
    moves = (choices.wrong(number[value], name in LOW, MOVE) for name, value in results.items())
    at, low = (ALIGNED, int(numpy.argmin(sum(moves, costs[ALIGNED])))), set()
    for costs, step in reversed(history):
        low |= {value for value, register in step.made if choices.masks[at[1]] >> register & 1}
        at = _backward(costs, step, choices, at)
    return low
