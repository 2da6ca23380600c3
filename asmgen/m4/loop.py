"""Counted loops around straight-line blocks."""

from collections.abc import Mapping, Sequence

from asmgen.m4 import spare
from asmgen.m4.block import Block
from asmgen.m4.function import REGISTERS, Code, Function, compile_block
from asmgen.m4.instructions import INSTRUCTIONS, MASK
from asmgen.m4.memory import Place
from asmgen.m4.ops import Value, make_op, read_op
from asmgen.m4.syntax import parse

END = 0  # the spare word for where the first pointer stops, if the body leaves no register free
REACH = 4095  # of ADDW


def constant(register: str, word: int) -> list[str]:
    return read_op(word & MASK, Value()).text.format(register).splitlines()


class Loop(Block):
    """A body that runs `count` times. `steps` names its pointers, with the bytes that each moves on
    by. They and its constants are pinned to registers, which instructions name outright."""

    def __init__(self, count: int, steps: Mapping[str, int]) -> None:
        super().__init__()
        self.count, self.steps = count, dict(steps)
        self.before: list[str] = []
        self.after: list[str] = []
        self._constants: dict[int, str] = {}
        self._spare_taken = 1
        self._has_variables = False

    def _free(self) -> list[str]:
        return [r for r in REGISTERS if r not in (*self.steps, *self._constants.values())]

    def pinned(self, word: int) -> str:
        """The register that holds a constant."""
        word &= MASK
        if word not in self._constants:
            self._constants[word] = register = self._free()[-1]
            self.before += constant(register, word)
        return self._constants[word]

    def point(self, register: str, label: str) -> None:
        """Starts a pointer at a table in flash."""
        self.points_to_flash(register)
        self._fetch_address(register, label)

    def _fetch_address(self, register: str, label: str) -> None:
        self.before += [
            f"movw {register}, #:lower16:{label}",
            f"movt {register}, #:upper16:{label}",
        ]

    def preload(self, label: str, count: int) -> None:
        """Puts a table into spare words 1 and up."""
        if self._has_variables:
            raise ValueError("preload would overwrite the loop's variables: call it first")
        self._fetch_address("r12", label)
        self.before.append(spare.fill(range(1, count + 1), "r12"))
        self._spare_taken += count

    def variable(self, initial: int) -> Place:
        """A spare word that lasts from one turn to the next. It comes after any `preload`."""
        if self._spare_taken >= spare.SCRATCH:
            raise ValueError(f"all {spare.SCRATCH} spare words that need no saving are taken")
        place, scratch = spare.word(self._spare_taken), self._free()[0]
        self._spare_taken += 1
        self.before += constant(scratch, initial)
        self.before.append(f"vmov {place.register}, {scratch}")
        self._has_variables = True
        return place

    def may_alias(self, *registers: str) -> None:
        if len({self.steps.get(register, 0) for register in registers}) > 1:
            raise ValueError(f"{' and '.join(registers)} move by different steps, so cannot alias")
        super().may_alias(*registers)

    def rewind(self, pointer: str) -> None:
        self.after.append(f"subw {pointer}, {pointer}, #{self.count * self.steps[pointer]}")

    def word(self, pointer: str, index: int) -> Value:
        return self.read(Place(pointer, 4 * index))

    def set_word(self, pointer: str, index: int, value: Value) -> None:
        self.write(Place(pointer, 4 * index), value)

    def halfword(self, pointer: str, index: int) -> Value:
        return self.load(pointer, 2 * index, "ldrsh")

    def set_halfword(self, pointer: str, index: int, value: Value) -> None:
        self.append(make_op(INSTRUCTIONS["strh"], value, pointer, 2 * index))

    def high_word(self, x: Value, constant: str) -> Value:
        """Of an unsigned product."""
        return self.long("umull", x, constant)[1]

    def code(self) -> Code:
        body = compile_block(self, self._free(), range(self._spare_taken, spare.SCRATCH))
        if self.count == 1:
            return Code([*self.before, *body.lines], body.frame, body.cycles)
        (first, step), scratch = next(iter(self.steps.items())), self._free()[0]
        if not step or abs(self.count * step) > REACH or self.count < 1:
            raise ValueError(
                f"{first} counts the turns, so it must move by 1 to {REACH} bytes in all, "
                f"not {self.count} times {step}"
            )
        repeat = [f"addw {p}, {p}, #{by}" for p, by in self.steps.items() if by]
        named = {name for line in body.lines for s in parse(line) for name in s.registers}
        end = next((register for register in self._free() if register not in named), None)
        enter = [f"addw {end or scratch}, {first}, #{self.count * step}"]
        if not end:
            enter.append(spare.keep(END, scratch))
            repeat.append(spare.fetch(scratch, END))
        repeat += [f"cmp.w {first}, {end or scratch}", "bne.w 1b"]
        lines = [*self.before, *enter, "1:", *body.lines, *repeat, *self.after]
        return Code(lines, body.frame, self.count * (body.cycles + len(repeat) + 1))


def function(name: str, contract: str, loops: Sequence[Loop]) -> Function:
    """The loops, one after another. Only the first one's pointers are safe from the start."""
    codes = [loop.code() for loop in loops]
    lines = [line for code in codes for line in code.lines]
    frame, cycles = max(code.frame for code in codes), sum(code.cycles for code in codes)
    return Function(name, contract, Code(lines, frame, cycles))
