"""What a block is made of: instructions on values that are each assigned once."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from operator import or_

from asmgen.m4.instructions import (
    INSTRUCTIONS,
    MASK,
    OFFSET,
    Flag,
    Form,
    Instruction,
    Unit,
    is_immediate,
)
from asmgen.m4.memory import Place, extent
from asmgen.m4.syntax import Statement, parse, registers_in, shift_of


@dataclass(eq=False)
class Value:
    """A word. One with a home is fetched from there whenever it is needed."""

    home: Place | int | None = None
    register: str | None = None


@dataclass(eq=False)
class Carry:
    """The carry flag as one instruction left it."""


@dataclass(eq=False)
class GE:
    """The four GE flags as one instruction left them."""


@dataclass(frozen=True)
class Shifted:
    value: Value
    shift: str


Operand = Value | Shifted | int
Register = Value | str  # a string names a register that the block leaves alone


@dataclass(eq=False)
class Op:
    """`make_op` builds one from the table. `text` is how it prints, as a format over
    `outputs + inputs`, and the first `tied` outputs overwrite the first inputs. Two accesses keep
    their order if one writes and their places overlap."""

    text: str
    outputs: tuple[Value, ...] = ()
    inputs: tuple[Value, ...] = ()
    tied: int = 0
    unit: Unit = Unit.ALU
    place: object = None  # or a tuple of them
    displaces: Sequence[Value] = ()  # the values that were read from the place it writes
    carry_in: Carry | None = None
    carry_out: Carry | None = None
    cycles: int = 1
    comment: str = ""
    ge_in: GE | None = None
    ge_out: GE | None = None
    from_flash: bool = False  # a load that overlaps no access to RAM

    @functools.cached_property
    def slots(self) -> dict[str, Value]:
        """Its values, by the names that they have in `statements`."""
        return {f"%{k}": value for k, value in enumerate(self.outputs + self.inputs)}

    @functools.cached_property
    def statements(self) -> tuple[Statement, ...]:
        return parse(self.text.format(*self.slots))

    @property
    def name(self) -> str:
        return " and ".join(statement.mnemonic for statement in self.statements)

    @property
    def reads(self) -> Flag:
        return functools.reduce(or_, (s.reads for s in self.statements), Flag.NONE)

    @property
    def writes(self) -> Flag:
        return functools.reduce(or_, (s.writes for s in self.statements), Flag.NONE)

    @functools.cached_property
    def address(self) -> frozenset[Value]:
        """The values that an access's address is made of."""
        names = (name for s in self.statements for name in registers_in(s.address))
        return frozenset(self.slots[name] for name in names if name in self.slots)

    @property
    def extents(self) -> list[object]:
        if self.place is None:
            return []
        return [extent(p) for p in (self.place if isinstance(self.place, tuple) else [self.place])]

    @property
    def overwrites(self) -> bool:
        """Whether it writes its place, rather than reads it."""
        return not self.outputs or any(
            s.mnemonic.startswith(("st", "vst")) for s in self.statements
        )


def number(word: int) -> str:
    return f"#{word}" if word < 256 else f"#{word:#x}"


def _fitted(instruction: Instruction, form: Form, operand: Operand | str) -> Operand | str:
    """The operand as the instruction can take it."""
    if isinstance(operand, int):
        if operand in form.numbers:
            return operand
        if form.any_word:
            return Value(home=operand & MASK)
        raise ValueError(f"{instruction.mnemonic} cannot hold the number {operand}")
    if not isinstance(operand, Value | Shifted | str):
        raise TypeError(f"{instruction.mnemonic} cannot take {operand!r} as an operand")
    if not form.register:
        raise ValueError(f"{instruction.mnemonic} takes a number where it was given a register")
    if isinstance(operand, Shifted) and (shift := shift_of(operand.shift)):
        kind, by = shift
        if by not in form.shifts.get(kind, ()):
            raise ValueError(f"{instruction.mnemonic} cannot shift this operand by {operand.shift}")
    return operand


def make_op(
    instruction: Instruction, *operands: Operand | str, results: Sequence[Value] = ()
) -> Op:
    """The results are new values, unless they are given."""
    name, forms, tied = instruction.mnemonic, instruction.operands, instruction.tied
    if len(operands) != len(forms):
        raise ValueError(f"{name} takes {len(forms)} operands, not {len(operands)}")
    if any(isinstance(operand, str) for operand in operands[:tied]):
        raise ValueError(f"{name} would overwrite a register that the block must leave alone")
    outputs = tuple(results) or tuple(Value() for _ in range(instruction.results))
    inputs: list[Value] = []

    def spelled(form: Form, given: Operand | str) -> str:
        match _fitted(instruction, form, given):
            case int(word):
                return f"#{word}" if instruction.width else number(word & MASK)
            case Shifted(value, shift):
                return f"{spelled(form, value)}, {shift}"
            case Value() as value:
                inputs.append(value)
                return f"{{{len(outputs) + len(inputs) - 1}}}"
            case register:
                return register

    fields = list(map(spelled, forms, operands))[tied:]
    if instruction.width:
        fields[-2:] = [f"[{fields[-2]}, {fields[-1]}]"]
    fields[:0] = [f"{{{k}}}" for k in range(len(outputs))]
    text = f"{name}{instruction.suffix} {', '.join(fields)}"
    indexed = forms[-1] is OFFSET and not isinstance(operands[-1], int)
    cycles = instruction.cycles + (indexed and instruction.unit == Unit.STORE)  # rule 5
    return Op(text, outputs, tuple(inputs), tied, instruction.unit, cycles=cycles)


def write_op(place: Place, value: Value) -> Op:
    if place.offset is None:
        return Op(f"vmov {place.register}, {{0}}", (), (value,), unit=Unit.MOVE_OUT, place=place)
    op = make_op(INSTRUCTIONS["str"], value, place.register, place.offset)
    op.place = place
    return op


def read_op(home: Place | int, value: Value) -> Op:
    def make(mnemonic: str, *operands: int | str) -> Op:
        return make_op(INSTRUCTIONS[mnemonic], *operands, results=[value])

    if isinstance(home, Place):
        register, offset = home.register, home.offset
        op = make("vmov", register) if offset is None else make("ldr", register, offset)
        op.place = home
        return op
    if is_immediate(home):
        text = make("mov", home).text
    elif is_immediate(home ^ MASK):
        text = make("mvn", home ^ MASK).text
    else:
        text = make("movw", home & 0xFFFF).text
        text += f"\n{make_op(INSTRUCTIONS['movt'], value, home >> 16).text}" if home >> 16 else ""
    return Op(text, (value,), unit=Unit.MOVE_IN, cycles=text.count("\n") + 1)
