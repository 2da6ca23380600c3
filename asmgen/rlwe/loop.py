"""Counted loops around the back end's straight-line blocks."""

from collections.abc import Mapping, Sequence

from asmgen.m4 import REGISTERS, Block, Code, Function, Place, Value, compile_block
from asmgen.m4.block import MASK, Op, Unit, read_op

END = "s0"  # where the first pointer stops; a counter would take a register from the body
FPU_SCRATCH = 16  # s0-s15 need no saving


class Loop(Block):
    """A body that runs `count` times. `steps` names its pointers, with the bytes that each moves on
    by. They and its constants are pinned to registers, which instructions name outright."""

    def __init__(self, count: int, steps: Mapping[str, int]) -> None:
        super().__init__()
        self.count, self.steps = count, dict(steps)
        self.before: list[str] = []
        self.after: list[str] = []
        self._constants: dict[int, str] = {}
        self._fpu_taken = 1

    def _free(self) -> list[str]:
        return [r for r in REGISTERS if r not in (*self.steps, *self._constants.values())]

    def pinned(self, word: int) -> str:
        """The register that holds a constant."""
        word &= MASK
        if word not in self._constants:
            self._constants[word] = register = self._free()[-1]
            self.before += read_op(word, Value()).text.format(register).splitlines()
        return self._constants[word]

    def point(self, register: str, label: str) -> None:
        self.before += [
            f"movw {register}, #:lower16:{label}",
            f"movt {register}, #:upper16:{label}",
        ]

    def preload(self, label: str, count: int) -> None:
        """Puts a table into s1 and up."""
        self.point("r12", label)
        self.before.append(f"vldm r12, {{s1-s{count}}}")
        self._fpu_taken += count

    def rewind(self, pointer: str) -> None:
        self.after.append(f"subw {pointer}, {pointer}, #{self.count * self.steps[pointer]}")

    def word(self, pointer: str, index: int) -> Value:
        return self.read(Place(pointer, 4 * index))

    def set_word(self, pointer: str, index: int, value: Value) -> None:
        self.write(Place(pointer, 4 * index), value)

    def load_at(self, mnemonic: str, pointer: str, offset: int) -> Value:
        """Of something that the body does not write. Unlike `word`, which waits until the value is
        needed, it loads here, beside its neighbours."""
        text, value = f"{mnemonic}.w {{0}}, [{pointer}, #{offset}]", Value()
        self.append(Op(text, (value,), unit=Unit.LOAD))
        return value

    def halfword(self, pointer: str, index: int) -> Value:
        return self.load_at("ldrsh", pointer, 2 * index)

    def indexed(self, table: str, index: Value) -> Value:
        text, value = f"ldr.w {{0}}, [{table}, {{1}}, lsl #2]", Value()
        self.append(Op(text, (value,), (index,), unit=Unit.LOAD))
        return value

    def set_halfword(self, pointer: str, index: int, value: Value) -> None:
        """One that the body does not read."""
        self.append(Op(f"strh.w {{0}}, [{pointer}, #{2 * index}]", (), (value,), unit=Unit.STORE))

    def high_word(self, x: Value, constant: str) -> Value:
        """Of an unsigned product."""
        low, high = Value(), Value()
        self.append(Op(f"umull {{0}}, {{1}}, {{2}}, {constant}", (low, high), (x,)))
        return high

    def code(self) -> Code:
        body = compile_block(self, self._free(), range(self._fpu_taken, FPU_SCRATCH))
        if self.count == 1:
            return Code([*self.before, *body.lines], body.frame, body.cycles)
        (first, step), scratch = next(iter(self.steps.items())), self._free()[0]
        enter = [f"addw {scratch}, {first}, #{self.count * step}", f"vmov {END}, {scratch}"]
        repeat = [f"addw {p}, {p}, #{by}" for p, by in self.steps.items() if by]
        repeat += [f"vmov {scratch}, {END}", f"cmp.w {first}, {scratch}", "bne.w 1b"]
        lines = [*self.before, *enter, "1:", *body.lines, *repeat, *self.after]
        return Code(lines, body.frame, self.count * (body.cycles + len(repeat) + 1))


def function(name: str, contract: str, loops: Sequence[Loop]) -> Function:
    """The loops, one after another. Only the first one's pointers are safe from the start."""
    codes = [loop.code() for loop in loops]
    lines = [line for code in codes for line in code.lines]
    frame, cycles = max(code.frame for code in codes), sum(code.cycles for code in codes)
    return Function(name, contract, Code(lines, frame, cycles))
