"""Straight-line code on values that are each assigned once."""

import enum
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

MASK = 0xFFFFFFFF


class Unit(enum.IntEnum):
    """The queues that the scheduler interleaves. Each keeps its own order."""

    ALU = 0
    LOAD = 1
    STORE = 2
    MOVE_IN = 3  # a constant, or a word from the FPU
    MOVE_OUT = 4  # a word to the FPU


@dataclass(frozen=True)
class Place:
    """A word that needs no allocated register to reach: an FPU register, or one in memory at an
    offset from SP or from a register that the block leaves alone."""

    register: str
    offset: int | None = None

    @property
    def in_fpu(self) -> bool:
        return self.offset is None


@dataclass(eq=False)
class Value:
    """A word. One with a home is fetched from there whenever it is needed."""

    home: Place | int | None = None
    register: str | None = None


@dataclass(eq=False)
class Carry:
    """The carry flag as one instruction left it."""


@dataclass(eq=False)
class Op:
    """`text` is a format over `outputs + inputs`. The first `tied` outputs overwrite the first
    inputs. Two accesses may be to the same word only if their `place` is equal."""

    text: str
    outputs: tuple[Value, ...] = ()
    inputs: tuple[Value, ...] = ()
    tied: int = 0
    unit: Unit = Unit.ALU
    place: object = None
    displaces: Sequence[Value] = ()  # the values that were read from the place it writes
    carry_in: Carry | None = None
    carry_out: Carry | None = None
    cycles: int = 1
    comment: str = ""


@dataclass(frozen=True)
class Shifted:
    value: Value
    shift: str


Operand = Value | Shifted | int


def is_immediate(word: int) -> bool:
    """Whether a data-processing instruction can hold this constant."""
    low, second = word & 0xFF, word >> 8 & 0xFF
    if word in (low, low * 0x00010001, second * 0x01000100, low * 0x01010101):
        return True
    return (word // (word & -word)).bit_length() <= 8


def number(word: int) -> str:
    return f"#{word}" if word < 256 else f"#{word:#x}"


@dataclass
class Block:
    ops: list[Op] = field(default_factory=list)
    arguments: list[Value] = field(default_factory=list)
    results: dict[str, Value] = field(default_factory=dict)  # by the register that each ends in
    _comment: str = ""
    _dwellers: dict[Place, list[Value]] = field(default_factory=dict)

    def append(self, op: Op) -> None:
        if op.unit == Unit.ALU:
            op.comment, self._comment = self._comment, ""
        self.ops.append(op)

    def comment(self, text: str) -> None:
        self._comment = f"{self._comment}; {text}" if self._comment else text

    def argument(self, register: str) -> Value:
        """What a register holds on entry. The register is then free for other uses."""
        self.arguments.append(Value(register=register))
        return self.arguments[-1]

    def constant(self, word: int) -> Value:
        return Value(home=word & MASK)

    # Memory

    def read(self, place: Place) -> Value:
        self._dwellers.setdefault(place, []).append(value := Value(home=place))
        return value

    def write(self, place: Place, value: Value) -> None:
        self.append(replace(write_op(place, value), displaces=self._dwellers.pop(place, ())))

    def load(self, pointer: Value, offset: int, mnemonic: str = "ldr") -> Value:
        """Pointers are taken to be equal or apart: only equal offsets can be the same word."""
        value = Value()
        text = f"{mnemonic}.w {{0}}, [{{1}}, #{offset}]"
        self.append(Op(text, (value,), (pointer,), unit=Unit.LOAD, place=offset))
        return value

    def store(self, pointer: Value, offset: int, value: Value, mnemonic: str = "str") -> None:
        text = f"{mnemonic}.w {{0}}, [{{1}}, #{offset}]"
        op = Op(text, (), (value, pointer), unit=Unit.STORE, place=offset)
        self.ops.insert(self._earliest(op), op)

    def _earliest(self, store: Op) -> int:
        """A store goes as soon as its word is made and the word that it replaces has been read."""
        position = len(self.ops)
        while position and not (
            (op := self.ops[position - 1]).place == store.place
            or any(value in op.outputs for value in store.inputs)
        ):
            position -= 1
        return position if store.inputs[0].home is None else len(self.ops)

    def load_table(self, label: str, count: int) -> list[Value]:
        """Constants from flash into s0 and up, from where each use costs a cycle and no pointer."""
        address = self.op(f"movw {{0}}, #:lower16:{label}")
        address = self.op(f"movt {{0}}, #:upper16:{label}", address, tied=1)
        places = tuple(Place(f"s{k}") for k in range(count))
        text = f"vldm {{0}}, {{{{s0-s{count - 1}}}}}"
        self.append(Op(text, (), (address,), place=places, cycles=count + 2))
        return [self.read(place) for place in places]

    # Arithmetic

    def op(self, text: str, *inputs: Value, tied: int = 0) -> Value:
        """Any one-cycle instruction with one result that leaves the flags alone."""
        result = Value()
        self.append(Op(text, (result,), inputs, tied))
        return result

    def _operand(self, operand: Operand, position: int) -> tuple[str, tuple[Value, ...]]:
        if isinstance(operand, int):
            if is_immediate(operand & MASK):
                return number(operand & MASK), ()
            operand = self.constant(operand)
        if isinstance(operand, Shifted):
            return f"{{{position}}}, {operand.shift}", (operand.value,)
        return f"{{{position}}}", (operand,)

    def alu(self, mnemonic: str, left: Value, right: Operand) -> Value:
        text, inputs = self._operand(right, 2)
        return self.op(f"{mnemonic}.w {{0}}, {{1}}, {text}", left, *inputs)

    def shift(self, mnemonic: str, value: Value, by: int) -> Value:
        return self.op(f"{mnemonic}.w {{0}}, {{1}}, #{by}", value) if by else value

    def _chain(
        self, mnemonic: str, left: Value, right: Operand, carry: Carry | None
    ) -> tuple[Value, Carry]:
        text, inputs = self._operand(right, 2)
        result, out = Value(), Carry()
        text = f"{mnemonic}.w {{0}}, {{1}}, {text}"
        self.append(Op(text, (result,), (left, *inputs), carry_in=carry, carry_out=out))
        return result, out

    def add(self, left: Value, right: Operand, carry: Carry | None = None) -> tuple[Value, Carry]:
        return self._chain("adcs" if carry else "adds", left, right, carry)

    def subtract(
        self, left: Value, right: Operand, carry: Carry | None = None
    ) -> tuple[Value, Carry]:
        """As on the processor, a set carry means that nothing was borrowed."""
        return self._chain("sbcs" if carry else "subs", left, right, carry)

    def borrow_mask(self, carry: Carry, anything: Value | None = None) -> Value:
        """All ones if the carry is clear, else zero. `anything` saves fetching a register."""
        result, source = Value(), anything or self.constant(0)
        self.append(Op("sbc.w {0}, {1}, {1}", (result,), (source,), carry_in=carry))
        return result

    def long(self, mnemonic: str, *inputs: Value) -> tuple[Value, Value]:
        """A long multiplication: (x, y), or (low, high, x, y) for one that accumulates."""
        low, high, tied = Value(), Value(), len(inputs) - 2
        text = f"{mnemonic} {{0}}, {{1}}, {{{2 + tied}}}, {{{3 + tied}}}"
        self.append(Op(text, (low, high), inputs, tied))
        return low, high

    def multiply_add(self, x: Value, y: Value, addends: Sequence[Value]) -> tuple[Value, Value]:
        """x y plus up to two words, which cannot overflow: (2^32 - 1)^2 + 2 (2^32 - 1) < 2^64."""
        if not addends:
            return self.long("umull", x, y)
        first, second, *_ = *addends, self.constant(0)
        return self.long("umaal", first, second, x, y)


def rotated(value: Value, right_by: int) -> Value | Shifted:
    return Shifted(value, f"ror #{right_by % 32}") if right_by % 32 else value


def write_op(place: Place, value: Value) -> Op:
    if place.in_fpu:
        return Op(f"vmov {place.register}, {{0}}", (), (value,), unit=Unit.MOVE_OUT, place=place)
    text = f"str.w {{0}}, [{place.register}, #{place.offset}]"
    return Op(text, (), (value,), unit=Unit.STORE, place=place)


def read_op(home: Place | int, value: Value) -> Op:
    if isinstance(home, Place) and home.in_fpu:
        return Op(f"vmov {{0}}, {home.register}", (value,), unit=Unit.MOVE_IN, place=home)
    if isinstance(home, Place):
        text = f"ldr.w {{0}}, [{home.register}, #{home.offset}]"
        return Op(text, (value,), unit=Unit.LOAD, place=home)
    if is_immediate(home):
        text = f"mov.w {{0}}, {number(home)}"
    elif is_immediate(home ^ MASK):
        text = f"mvn.w {{0}}, {number(home ^ MASK)}"
    else:
        text = f"movw {{0}}, {number(home & 0xFFFF)}"
        text += f"\nmovt {{0}}, {number(home >> 16)}" if home >> 16 else ""
    return Op(text, (value,), unit=Unit.MOVE_IN, cycles=text.count("\n") + 1)
