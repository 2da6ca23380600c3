"""Names the registers of a scheduled block, and writes it out."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from asmgen.m4.low import low_values
from asmgen.m4.ops import Op, Value
from asmgen.m4.short import LOW

STEERING = 3000  # trials

# Of a free register for a new value, given the registers that its instruction has just freed.
Dislike = Callable[[str, Value, Sequence[str]], tuple[int, ...]]


def _named(
    ops: Sequence[Op], arguments: Sequence[Value], pool: Sequence[str], dislike: Dislike
) -> dict[Value, str]:
    last_use = {value: op for op in ops for value in op.inputs}
    names = {value: value.register for value in arguments if value.register and value in last_use}
    free = {register for register in pool if register not in names.values()}
    for op in ops:
        dying = (value for value in op.inputs if last_use[value] is op)
        freed = [names[value] for value in dying if value not in op.inputs[: op.tied]]
        free.update(freed)
        names |= {value: names[op.inputs[k]] for k, value in enumerate(op.outputs[: op.tied])}
        for value in op.outputs[op.tied :]:
            names[value] = min((dislike(name, value, freed), name) for name in free)[1]
            free.remove(names[value])
        free.update(names[value] for value in op.outputs if value not in last_use)
    return names


@dataclass(eq=False)
class _Life:
    """Values that overwrite one another in a register, between two instructions."""

    values: list[Value]
    start: int
    stop: int


def _lives(ops: Sequence[Op]) -> list[_Life]:
    lives: dict[Value, _Life] = {}
    for position, op in enumerate(ops):
        for value in op.inputs:
            lives.setdefault(value, _Life([value], -1, 0)).stop = position
        for k, value in enumerate(op.outputs):
            lives[value] = lives[op.inputs[k]] if k < op.tied else _Life([], position, position + 1)
            lives[value].values.append(value)
    return sorted(dict.fromkeys(lives.values()), key=lambda life: life.start)


def _steer(names: dict[Value, str], lives: Sequence[_Life], results: Mapping[str, Value]) -> None:
    """Brings results to their registers without moves. Two registers can exchange all that they
    hold between two moments at which both are free, and a random walk tries such exchanges."""
    rng, registers = random.Random(0), sorted(set(names.values()))
    for _ in range(STEERING):
        misplaced = sum(names[value] != register for register, value in results.items())
        one = rng.choice(registers)
        other = rng.choice([name for name in registers if (name in LOW) == (one in LOW)])
        if not misplaced:
            return
        groups, stop = list[list[_Life]](), -1
        for life in (life for life in lives if names[life.values[0]] in (one, other)):
            groups += [[]] if life.start >= stop else []
            groups[-1].append(life)
            stop = max(stop, life.stop)
        if (group := rng.choice(groups))[0].start >= 0:  # arguments stay
            moved = {v: one if names[v] == other else other for x in group for v in x.values}
            if sum(moved.get(v, names[v]) != name for name, v in results.items()) <= misplaced:
                names |= moved


def assign(
    ops: Sequence[Op], arguments: Sequence[Value], results: Mapping[str, Value], pool: Sequence[str]
) -> list[str]:
    """It uses as few of the pool's registers as it can, from the front."""
    plain = _named(ops, arguments, pool, lambda name, *_: (pool.index(name),))
    low = low_values(ops, plain, arguments, results)

    def dislike(name: str, value: Value, freed: Sequence[str]) -> tuple[int, ...]:
        """Many 16-bit forms overwrite their first operand."""
        return (name in LOW) != (value in low), [*freed, name].index(name)

    names = _named(ops, arguments, [name for name in pool if name in plain.values()], dislike)
    if results:
        _steer(names, _lives(ops), results)
    lines = []
    for op in ops:
        lines += [f"@ {op.comment}"] if op.comment else []
        lines += op.text.format(*(names[v] for v in op.outputs + op.inputs)).splitlines()
    sources = {register: names[value] for register, value in results.items()}
    return lines + _permute(sources, next((name for name in pool if name not in results), None))


def _permute(sources: dict[str, str], spare: str | None) -> list[str]:
    """Moves that give each register its source's word, all at once. A cycle goes through `spare`
    if there is one: a swap by XOR makes a pointer look as secret as the word that it passes."""
    lines = []
    while sources := {to: source for to, source in sources.items() if to != source}:
        target = next((to for to in sources if to not in sources.values()), None)
        if target:
            lines.append(f"mov.w {target}, {sources.pop(target)}")
        elif spare:
            last = next(reversed(sources))
            lines.append(f"mov.w {spare}, {sources[last]}")
            sources[last] = spare
        else:
            a, b = sources.popitem()
            lines += [f"eor.w {a}, {a}, {b}", f"eor.w {b}, {b}, {a}", f"eor.w {a}, {a}, {b}"]
            sources = {to: b if source == a else source for to, source in sources.items()}
    return lines
