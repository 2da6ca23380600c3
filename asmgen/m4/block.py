"""Straight-line code on values that are each assigned once."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from asmgen.m4.instructions import INSTRUCTIONS, MASK, Flag, Instruction, Unit
from asmgen.m4.memory import ANYWHERE, POINTERS, Place, Span, any_overlap, extent
from asmgen.m4.ops import (
    GE,
    Carry,
    Op,
    Operand,
    Register,
    Shifted,
    Value,
    make_op,
    read_op,
    write_op,
)
from asmgen.m4.syntax import Statement


def _row(mnemonic: str) -> Instruction:
    if mnemonic not in INSTRUCTIONS:
        raise ValueError(f"{mnemonic} is not in the table of instructions")
    return INSTRUCTIONS[mnemonic]


def _like(model: str, mnemonic: str) -> Instruction:
    """One that is not in the table is written as `model` is, and left to the assembler."""
    return INSTRUCTIONS.get(mnemonic) or replace(INSTRUCTIONS[model], mnemonic=mnemonic)


def _homes(values: Sequence[Value]) -> list[object]:
    return [extent(value.home) for value in values if isinstance(value.home, Place)]


@dataclass
class Block:
    ops: list[Op] = field(default_factory=list)
    arguments: list[Value] = field(default_factory=list)
    results: dict[str, Value] = field(default_factory=dict)  # by the register that each ends in
    _comment: str = ""
    _dwellers: dict[Place, list[Value]] = field(default_factory=dict)
    _regions: dict[str, str] = field(default_factory=dict)  # of registers that may be equal
    _computed: set[Value] = field(default_factory=set)
    ge_on_entry: GE = field(default_factory=GE)
    _in_flash: set[Register] = field(default_factory=set)

    def append(self, op: Op) -> None:
        if op.unit == Unit.ALU:
            op.comment, self._comment = self._comment, ""
        self._note(op)
        self.ops.append(op)

    def comment(self, text: str) -> None:
        self._comment = f"{self._comment}; {text}" if self._comment else text

    def argument(self, register: str) -> Value:
        """What a register holds on entry. The register is then free for other uses."""
        self.arguments.append(Value(register=register))
        return self.arguments[-1]

    def constant(self, word: int) -> Value:
        return Value(home=word & MASK)

    def constant_once(self, word: int) -> Value:
        """One that is used often. If it takes two instructions to make, it is spilled instead."""
        if (op := read_op(word & MASK, value := Value())).cycles == 1:
            return self.constant(word)
        self.append(op)
        return value

    # Memory

    def may_alias(self, *registers: str) -> None:
        """Says that some named registers may hold the same pointer. Otherwise they are apart."""
        if self.ops or self._dwellers:
            raise ValueError("may_alias must come before the block's first instruction or read")
        joined = {self._regions.get(register, register) for register in registers}
        members = {*registers, *(r for r, region in self._regions.items() if region in joined)}
        self._regions |= dict.fromkeys(members, min(members))

    def points_to_flash(self, pointer: Register) -> None:
        """Tells the scheduler that loads through it do not overlap accesses to RAM."""
        self._in_flash.add(pointer)

    def reads_flash(self, op: Op) -> bool:
        bases = (s.address.base for s in op.statements if s.address)
        return any(op.slots.get(base, base) in self._in_flash for base in bases)

    def read(self, place: Place) -> Value:
        """The word that is there now. It is not fetched until it is needed."""
        place = self._in_region(place)
        self._dwellers.setdefault(place, []).append(value := Value(home=place))
        return value

    def write(self, place: Place, value: Value) -> None:
        self.append(write_op(self._in_region(place), value))

    def load(self, pointer: Register, offset: Operand, mnemonic: str = "ldr") -> Value:
        """The offset is a number of bytes, a value, or a value shifted left by up to 3."""
        return self._run(_like("ldr", mnemonic), pointer, offset)[0]

    def load_pair(self, pointer: Register, offset: int) -> tuple[Value, Value]:
        low, high = self._run(INSTRUCTIONS["ldrd"], pointer, offset, results=2)
        return low, high

    def store(
        self, pointer: Register, offset: Operand, value: Value, mnemonic: str = "str"
    ) -> None:
        self._store(make_op(_like("str", mnemonic), value, pointer, offset))

    def store_pair(self, pointer: Register, offset: int, low: Value, high: Value) -> None:
        self._store(make_op(INSTRUCTIONS["strd"], low, high, pointer, offset))

    def address_of(self, label: str) -> Value:
        low = self.op(f"movw {{0}}, #:lower16:{label}")
        address = self.op(f"movt {{0}}, #:upper16:{label}", low, tied=1)
        self.points_to_flash(address)
        return address

    def load_table(self, label: str, count: int) -> list[Value]:
        """Constants from flash into spare words 0 and up, from where a use needs no pointer."""
        address = self.address_of(label)
        places = tuple(Place(f"s{k}") for k in range(count))
        text = f"vldm {{0}}, {{{{s0-s{count - 1}}}}}"
        self.append(Op(text, (), (address,), place=places, cycles=count + 2))
        return [self.read(place) for place in places]

    def _in_region(self, place: Place) -> Place:
        return replace(place, region=self._regions.get(place.register, place.region))

    def _store(self, store: Op) -> None:
        """A store goes as soon as its word is made and the bytes it replaces have been read."""
        self._note(store)
        written, fetched = store.extents, _homes([*store.inputs, *store.displaces])

        def must_follow(op: Op) -> bool:
            if any(value in op.outputs for value in store.inputs):
                return True
            if op.place is None:
                return False
            if op.overwrites and any_overlap(op.extents, fetched):
                return True
            return any_overlap(op.extents + _homes(op.displaces), written)

        position = len(self.ops)
        if store.inputs[0].home is None:
            while position and not must_follow(self.ops[position - 1]):
                position -= 1
        self.ops.insert(position, store)

    def _note(self, op: Op) -> None:
        """Works out which bytes an instruction touches, and which values lose their homes to it."""
        accesses = [statement for statement in op.statements if statement.is_access]
        if accesses and (op.place is None or isinstance(op.place, int)):
            given = () if op.place is None else (op.place,)
            op.place = (*given, *(self._span(op, statement) for statement in accesses))
        if op.unit != Unit.LOAD or op.tied:
            self._computed.update(op.outputs)
        if (written := op.extents) and op.overwrites:
            lost = [p for p in self._dwellers if any_overlap([extent(p)], written)]
            op.displaces = [*op.displaces, *(v for p in lost for v in self._dwellers.pop(p))]

    def _span(self, op: Op, access: Statement) -> Span:
        address, instruction = access.address, access.instruction
        if not address:
            return Span(ANYWHERE)
        if pointer := op.slots.get(address.base):
            if pointer in self._computed or pointer in op.outputs or isinstance(pointer.home, int):
                return Span(ANYWHERE)
            region = POINTERS
        else:
            region = self._regions.get(address.base, address.base)
        offset = address.offset or 0
        if instruction and isinstance(offset, int) and not address.writes_back:
            return Span(region, range(offset, offset + instruction.width))
        return Span(region)

    # Arithmetic

    def _run(
        self, instruction: Instruction, *operands: Operand | str, results: int = 1
    ) -> tuple[Value, ...]:
        if instruction.results != results:
            name = instruction.mnemonic
            raise ValueError(f"{name} has {instruction.results} results, not {results}")
        self.append(op := make_op(instruction, *operands))
        return op.outputs

    def op(self, text: str, *inputs: Operand | str, tied: int = 0) -> Value:
        """An instruction with one result: `op("smlabb", x, y, z)`. The operands are in the
        assembler's order, after the word that the result overwrites, if there is one.

        An instruction that is not in the table can be given as a format over its result and its
        inputs, such as "udiv {0}, {1}, {2}". It is taken to last one cycle."""
        if text.isalnum() and inputs:
            if _row(text).reads:
                method = "select" if _row(text).reads == Flag.GE else "with_carry"
                raise ValueError(f"{text} reads a flag: use Block.{method}, which says whose")
            if _row(text).unit != Unit.ALU:
                raise ValueError(f"{text} moves data: use Block.load, store, read or write")
            return self._run(_row(text), *inputs)[0]
        values = tuple(value for value in inputs if isinstance(value, Value))
        if len(values) != len(inputs):
            raise TypeError(f"an instruction given as text takes only values: {text}")
        self.append(Op(text, (result := Value(),), values, tied))
        return result

    def alu(self, mnemonic: str, left: Register, right: Operand | str) -> Value:
        return self._run(_like("add", mnemonic), left, right)[0]

    def shift(self, mnemonic: str, value: Value, by: int) -> Value:
        return self.alu(mnemonic, value, by) if by else value

    def long(self, mnemonic: str, *inputs: Register | int) -> tuple[Value, Value]:
        """A long multiplication: (x, y), or (low, high, x, y) for one that accumulates."""
        model = "umull" if len(inputs) == 2 else "umlal"
        low, high = self._run(_like(model, mnemonic), *inputs, results=2)
        return low, high

    def multiply_add(self, x: Value, y: Value, addends: Sequence[Value]) -> tuple[Value, Value]:
        """x y plus up to two words, which cannot overflow: (2^32 - 1)^2 + 2 (2^32 - 1) < 2^64."""
        if not addends:
            return self.long("umull", x, y)
        first, second, *_ = *addends, self.constant(0)
        return self.long("umaal", first, second, x, y)

    # Flags

    def with_carry(
        self, mnemonic: str, *operands: Operand | str, carry: Carry | None = None
    ) -> tuple[Value, Carry]:
        """An instruction that reads or writes the carry, and the carry after it."""
        op = make_op(_row(mnemonic), *operands)
        if (Flag.CARRY in op.reads) != (carry is not None):
            raise ValueError(f"{mnemonic} {'takes no' if carry else 'needs a'} carry")
        op.carry_in, op.carry_out = carry, Carry() if Flag.CARRY in op.writes else None
        if not (after := op.carry_out or carry) or not op.outputs:
            raise ValueError(f"{mnemonic} does not give both a word and a carry here")
        self.append(op)
        return op.outputs[0], after

    def add(
        self, left: Register, right: Operand | str, carry: Carry | None = None
    ) -> tuple[Value, Carry]:
        return self.with_carry("adcs" if carry else "adds", left, right, carry=carry)

    def subtract(
        self, left: Register, right: Operand | str, carry: Carry | None = None
    ) -> tuple[Value, Carry]:
        """As on the processor, a set carry means that nothing was borrowed."""
        return self.with_carry("sbcs" if carry else "subs", left, right, carry=carry)

    def borrow_mask(self, carry: Carry, anything: Value | None = None) -> Value:
        """All ones if the carry is clear, else zero. `anything` saves fetching a register."""
        source = anything or self.constant(0)
        return self.with_carry("sbc", source, source, carry=carry)[0]

    def with_ge(self, mnemonic: str, x: Register | int, y: Register | int) -> tuple[Value, GE]:
        """A packed addition or subtraction, and the flags that it leaves for `select`."""
        if _row(mnemonic).writes != Flag.GE:
            raise ValueError(f"{mnemonic} does not set the GE flags")
        op = make_op(_row(mnemonic), x, y)
        op.ge_out = GE()
        self.append(op)
        return op.outputs[0], op.ge_out

    def select(self, ge: GE, if_set: Register | int, if_clear: Register | int) -> Value:
        """Each byte from one word or the other."""
        op = make_op(INSTRUCTIONS["sel"], if_set, if_clear)
        op.ge_in = ge
        self.append(op)
        return op.outputs[0]


def rotated(value: Value, right_by: int) -> Value | Shifted:
    return Shifted(value, f"ror #{right_by % 32}") if right_by % 32 else value
