"""Runs a block, or the lines that it compiles to, by the meanings in the table of instructions."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from asmgen.m4.block import Block
from asmgen.m4.instructions import INSTRUCTIONS, MASK, Flag, Unit, shifted
from asmgen.m4.memory import Place
from asmgen.m4.ops import GE, Carry, Value
from asmgen.m4.syntax import Address, Field, Shift, Statement, parse


@dataclass
class Machine:
    """Reading a register or a byte that was never written is an error."""

    registers: dict[str, int] = field(default_factory=dict)  # core and FPU
    memory: dict[int, int] = field(default_factory=dict)  # bytes, by address
    labels: dict[str, int] = field(default_factory=dict)
    carry: int = 0
    ge: int = 0

    def read(self, address: int, size: int) -> bytes:
        if missing := [at for at in range(address, address + size) if at not in self.memory]:
            raise ValueError(f"nothing was written at {missing[0]:#x}")
        return bytes(self.memory[address + k] for k in range(size))

    def write(self, address: int, data: bytes) -> None:
        self.memory.update(enumerate(data, address))

    def run(self, lines: Iterable[str]) -> None:
        """Straight-line code."""
        for line in lines:
            for statement in parse(line):
                self._execute(statement)

    def interpret(self, block: Block) -> None:
        """Runs a block in its own order, with a register for every value, and leaves its results in
        theirs."""
        words = {value: self._word(value.register) for value in block.arguments}
        flags: dict[Carry | GE, int] = {block.ge_on_entry: self.ge}

        def word(value: Value) -> int:
            if value in words:
                return words[value]
            if not isinstance(home := value.home, Place):
                return self._word(home)
            if home.offset is None:
                return self._word(home.register)
            return self._load(self._word(Address(home.register, home.offset)), 4)

        used = {*block.results.values(), *(value for op in block.ops for value in op.inputs)}
        for op in block.ops:
            words |= {value: word(value) for value in op.displaces if value in used}
            names = list(op.slots)
            outputs, inputs = names[: len(op.outputs)], names[len(op.outputs) :]
            self.registers.update(zip(inputs, map(word, op.inputs), strict=True))
            self.registers.update(zip(outputs, map(word, op.inputs[: op.tied]), strict=False))
            self.carry = flags[op.carry_in] if op.carry_in else self.carry
            self.ge = flags[op.ge_in] if op.ge_in else self.ge
            for statement in op.statements:
                self._execute(statement)
            slots = {name: self.registers.pop(name) for name in names if name in self.registers}
            words |= {op.slots[name]: slots[name] for name in outputs if name in slots}
            flags |= {op.carry_out: self.carry} if op.carry_out else {}
            flags |= {op.ge_out: self.ge} if op.ge_out else {}
        self.registers |= {register: word(value) for register, value in block.results.items()}

    def _load(self, address: int, size: int) -> int:
        return int.from_bytes(self.read(address, size), "little")

    def _word(self, operand: Field | None) -> int:
        match operand:
            case int():
                return operand & MASK
            case Shift(register, kind, by):
                return shifted(kind, self._word(register), by)[0]
            case Address(base, offset, writes_back=False):
                return self._word(base) + self._word(offset or 0) & MASK
            case str() if operand in self.registers:
                return self.registers[operand]
            case str() if operand.startswith(("#:lower16:", "#:upper16:")):
                _, half, label = operand.split(":")
                return self.labels[label] >> (16 if half == "upper16" else 0) & 0xFFFF
        raise ValueError(f"{operand} has no value")

    def _execute(self, statement: Statement) -> None:
        fields = statement.fields
        if statement.mnemonic == "vldm" and isinstance(fields[1], tuple):
            start = self._word(fields[0])
            self.registers |= {s: self._load(start + 4 * k, 4) for k, s in enumerate(fields[1])}
            return
        if not (row := INSTRUCTIONS.get(statement.mnemonic)):
            raise ValueError(f"{statement.mnemonic} is not in the table of instructions")
        targets, sources = fields[: row.results], fields[: row.tied] + fields[row.results :]
        if not row.width and len(sources) < len(row.operands):  # as in "adcs r0, r1"
            sources = fields
        operands = [self._word(source) for source in sources]
        address = operands.pop() if row.width else 0
        if row.width == 8 and address % 4:
            raise ValueError(f"{row.mnemonic} faults at {address:#x}, which is not aligned")
        if row.unit == Unit.LOAD:
            operands = [self._load(address, row.width)]
        if row.reads:
            operands.append(self.carry if row.reads == Flag.CARRY else self.ge)
        outcome = row.meaning(*operands)
        results = list(outcome) if isinstance(outcome, tuple) else [outcome]
        if row.unit == Unit.STORE:
            self.write(address, results.pop().to_bytes(8, "little")[: row.width])
        elif row.shifter_carry:
            self.carry = self._shifter_carry(fields[-1]) if statement.writes else self.carry
        elif row.writes == Flag.CARRY:
            self.carry = results.pop()
        elif row.writes == Flag.GE:
            self.ge = results.pop()
        self.registers |= {str(name): x & MASK for name, x in zip(targets, results, strict=True)}

    def _shifter_carry(self, operand: Field) -> int:
        if isinstance(operand, Shift):
            return shifted(operand.kind, self._word(operand.register), operand.by)[1]
        return self._word(operand) >> 31
