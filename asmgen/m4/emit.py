"""Names the registers of a scheduled block, and writes it out."""

from collections import Counter
from collections.abc import Sequence

from asmgen.m4.instructions import Unit
from asmgen.m4.ops import Op, Value
from asmgen.m4.syntax import Address, Statement, parse

LOW = frozenset(f"r{k}" for k in range(8))
CORE = frozenset(["lr", *(f"r{k}" for k in range(13))])
IDLE_PER_ACCESS = 40  # instructions


def _idle_values(ops: Sequence[Op], last_use: dict[Value, int]) -> set[Value]:
    """The values that keep a register for long without being an access's word or address."""
    heir = {op.inputs[k]: op.outputs[k] for op in ops for k in range(op.tied)}
    accesses = Counter(
        value
        for op in ops
        if op.unit in (Unit.LOAD, Unit.STORE)
        for value in op.outputs + op.inputs
    )
    idle, end = set(), dict[Value, int]()
    for position, op in reversed(list(enumerate(ops))):
        for value in op.outputs:
            end[value] = end[heir[value]] if value in heir else last_use.get(value, position)
            accesses[value] += accesses[heir[value]] if value in heir else 0
            if end[value] - position > IDLE_PER_ACCESS * max(accesses[value], 1):
                idle.add(value)
    return idle


def assign(
    ops: Sequence[Op],
    arguments: Sequence[Value],
    results: dict[str, Value],
    pool: Sequence[str],
    dense: bool = False,
) -> list[str]:
    """`dense` keeps r0-r7 for the values that are loaded and stored, as 16-bit forms need them."""
    last_use = {value: position for position, op in enumerate(ops) for value in op.inputs}
    names = {value: value.register for value in arguments if value.register and value in last_use}
    free = [register for register in pool if register not in names.values()]
    idle = _idle_values(ops, last_use) if dense else set()
    lines = []
    for position, op in enumerate(ops):
        dying = [value for value in dict.fromkeys(op.inputs) if last_use[value] == position]
        free += [names[value] for value in dying if value not in op.inputs[: op.tied]]
        free.sort(key=pool.index)
        for k, value in enumerate(op.outputs):
            if dense:
                free.sort(key=lambda name: (name in LOW) == (value in idle))
            names[value] = names[op.inputs[k]] if k < op.tied else free.pop(0)
        free += [names[value] for value in op.outputs if value not in last_use]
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


def _narrow(line: str) -> str | None:
    """The 16-bit form of an instruction, if it has one with the same effect."""
    match parse(line):
        case [Statement("ldr" | "str", ".w", (word, Address(base, int(offset), False)))]:
            reach = 1024 if base == "sp" else 128 if base in LOW else 0
            if word in LOW and offset in range(0, reach, 4):
                return line.replace(".w", ".n")
        case [Statement("mov", ".w", (_, str(source)))] if source in CORE:
            return line.replace(".w", ".n")
        case [Statement("adds" | "subs", ".w", (_, _, _) as fields)] if LOW.issuperset(fields):
            return line.replace(".w", ".n")
        case [Statement("adcs" | "sbcs" as name, ".w", (result, left, right))]:
            if result == left and LOW.issuperset((left, right)):
                return f"{name}.n {left}, {right}"
    return None


def narrow_in_pairs(lines: Sequence[str]) -> list[str]:
    """Saves flash without moving any 32-bit instruction off its word boundary."""
    out = list(lines)
    for k in range(len(out) - 1):
        if (first := _narrow(out[k])) and (second := _narrow(out[k + 1])):
            out[k : k + 2] = first, second
    return out
