"""Fits a block into a number of registers, evicting what is needed last (Belady's rule)."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from asmgen.m4.block import Block
from asmgen.m4.flags import check_ge, with_carries_saved
from asmgen.m4.instructions import INSTRUCTIONS
from asmgen.m4.memory import Place
from asmgen.m4.ops import Op, Value, make_op, read_op, write_op

COPY_IF_WITHIN = 12  # instructions; a value that is needed later than that is spilled, not copied
IDLE_AFTER = 20


@dataclass(eq=False)
class Slot:
    """A spilled value. It is given a place, on the stack or in the FPU, afterwards."""

    first: int = 0
    last: int = 0
    reloads: int = 0


@dataclass(frozen=True)
class Spill:
    slot: Slot
    value: Value
    reload: bool


@dataclass
class Spilled:
    steps: list[Op | Spill] = field(default_factory=list)
    results: dict[str, Value] = field(default_factory=dict)

    def ops(self, places: dict[Slot, Place]) -> list[Op]:
        return [
            (read_op if step.reload else write_op)(places[step.slot], step.value)
            if isinstance(step, Spill)
            else step
            for step in self.steps
        ]

    def slots(self) -> list[Slot]:
        """Each slot, with the steps from its store to its last reload."""
        slots = []
        for position, step in enumerate(self.steps):
            if isinstance(step, Spill) and step.reload:
                step.slot.last = position
            elif isinstance(step, Spill):
                step.slot.first = position
                slots.append(step.slot)
        return slots


class _Spiller:
    def __init__(self, block: Block, registers: int) -> None:
        self.block, self.registers = block, registers
        self.ops = [*with_carries_saved(block.ops), Op("", (), tuple(block.results.values()))]
        self.uses: dict[Value, deque[int]] = defaultdict(deque)
        for position, op in enumerate(self.ops):
            for value in dict.fromkeys(op.inputs):
                self.uses[value].append(position)
        self.homes: dict[Value, Place | int | Slot] = {
            value: value.home for value in self.uses if value.home is not None
        }
        # For each value in a register: the value that stands for it there, and the list of steps
        # that follows the instruction which put it there.
        self.steps: list[list[Op | Spill]] = [[]]
        self.resident = {a: (a, self.steps[0]) for a in block.arguments if self.uses[a]}

    def evict(self, value: Value) -> None:
        copy, after_definition = self.resident.pop(value)
        if self.uses[value] and value not in self.homes:
            self.homes[value] = slot = Slot()
            after_definition.append(Spill(slot, copy, reload=False))

    def make_room(self, wanted: int, keep: Sequence[Value]) -> None:
        while len(self.resident) + wanted > self.registers:
            candidates = [value for value in self.resident if value not in keep]
            if not candidates:
                raise ValueError("too few registers for one instruction")
            self.evict(max(candidates, key=lambda value: self.uses[value][0]))

    def keep_one_free(self, position: int, keep: Sequence[Value]) -> None:
        """The scheduler needs a register to hold a store back until some loads have gone."""
        if len(self.resident) == self.registers:
            idle = max(self.resident, key=lambda value: self.uses[value][0])
            if self.uses[idle][0] - position > IDLE_AFTER and idle not in keep:
                self.evict(idle)

    def fetch(self, value: Value, keep: Sequence[Value]) -> None:
        if value not in self.resident:
            self.make_room(1, keep)
            home, copy = self.homes[value], Value()
            if isinstance(home, Slot):
                home.reloads += 1
                step: Op | Spill = Spill(home, copy, True)
            else:
                step = read = read_op(home, copy)
                read.from_flash = self.block.reads_flash(read)
            self.steps.append([step])
            self.resident[value] = (copy, self.steps[-1])

    def place(self, position: int, op: Op) -> Op:
        for value in op.displaces:  # its home is about to be overwritten
            if self.uses[value] and self.uses[value][-1] > position:
                self.fetch(value, ())
                del self.homes[value]
        for value in op.inputs:
            self.fetch(value, op.inputs)
        self.keep_one_free(position, op.inputs)
        inputs = [self.resident[value][0] for value in op.inputs]
        for value in dict.fromkeys(op.inputs):
            self.uses[value].popleft()
        copies = 0
        for k, value in enumerate(op.inputs[: op.tied]):
            soon = self.uses[value] and self.uses[value][0] - position <= COPY_IF_WITHIN
            fits = len(set(op.inputs)) + copies < self.registers
            if value in op.inputs[:k] or (soon and fits and value not in self.homes):
                copies += 1
                self.make_room(copies, op.inputs)
                self.steps.append([copy := make_op(INSTRUCTIONS["mov"], inputs[k])])
                inputs[k] = copy.outputs[0]
        for k, value in enumerate(op.inputs):
            overwritten = k < op.tied and value in self.resident
            overwritten = overwritten and inputs[k] is self.resident[value][0]
            if value in self.resident and (overwritten or not self.uses[value]):
                self.evict(value)
        self.make_room(len(op.outputs), ())
        placed = replace(op, inputs=tuple(inputs), from_flash=self.block.reads_flash(op))
        self.steps.append([placed])
        self.resident |= {
            value: (value, self.steps[-1]) for value in op.outputs if self.uses[value]
        }
        return placed


def spill(block: Block, registers: int) -> Spilled:
    check_ge(block)
    spiller = _Spiller(block, registers)
    for position, op in enumerate(spiller.ops):
        last = spiller.place(position, op)
    steps = [step for group in spiller.steps for step in group]
    return Spilled(steps, dict(zip(block.results, last.inputs, strict=True)))
