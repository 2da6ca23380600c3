"""Keeps operands from memory in d0 to d15, and gives up the one that is needed last."""

import math
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass

Operand = tuple[str, int]  # a base register and an offset
REGISTERS = 16
LEAD = 4  # instructions by which a load should come before its use


@dataclass(frozen=True)
class Instruction:
    text: str  # with {0}, {1} for the numbers of its operands' registers
    operands: tuple[Operand, ...] = ()
    defines: bool = False  # its first operand, which is then not loaded


def allocated(instructions: Sequence[Instruction]) -> list[str]:
    uses: dict[Operand, deque[int]] = defaultdict(deque)
    for time, one in enumerate(instructions):
        for operand in dict.fromkeys(one.operands):
            uses[operand].append(time)
    held: dict[Operand, int] = {}
    free_from, stored_at = [0] * REGISTERS, dict[str, int]()
    slots: list[list[str]] = [[] for _ in instructions]  # the loads before each, and itself

    def next_use(operand: Operand) -> tuple[float, int]:
        return uses[operand][0] if uses[operand] else math.inf, -free_from[held[operand]]

    for time, one in enumerate(instructions):
        for k, operand in enumerate(one.operands):
            if operand not in held:
                held[operand] = (
                    len(held) if len(held) < REGISTERS else held.pop(max(held, key=next_use))
                )
                if not (one.defines and k == 0):
                    when = max(time - LEAD, free_from[held[operand]], stored_at.get(operand[0], 0))
                    slots[when].insert(0, "vldr d{}, [{}, #{}]".format(held[operand], *operand))
        numbers = [held[operand] for operand in one.operands]
        slots[time].append(one.text.format(*numbers, s=2 * numbers[0] if numbers else 0))
        for operand in dict.fromkeys(one.operands):
            uses[operand].popleft()
            free_from[held[operand]] = time + 1
        if one.text.startswith("vstr"):
            stored_at[one.text.partition("[")[2].partition(",")[0]] = time + 1
    return [line for slot in slots for line in slot]
