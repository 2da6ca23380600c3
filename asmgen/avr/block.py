"""Straight-line code on single-assignment bytes. allocate.py gives them registers and spills them.

The carry is a value too. If it is wanted after another instruction has overwritten the flag, it is
saved as a mask where it arose, and put back."""

from collections.abc import Iterable
from dataclasses import dataclass, field

KEEPS_CARRY = {"and", "andi", "or", "ori", "eor", "swap", "mov"}


@dataclass(eq=False)
class Byte:
    """It is loaded when an instruction needs it."""

    home: str = ""  # a copy in memory: Y+k, Z+k or an absolute address
    constant: int | None = None
    register: int | None = None  # one that holds it throughout


ZERO = Byte(register=2)


@dataclass(eq=False)
class Op:
    mnemonic: str
    sources: tuple[Byte, ...] = ()  # the result takes the first one's register
    results: tuple[Byte, ...] = ()
    text: str = ""  # an immediate, an address, or a whole instruction
    saved_carry: Byte | None = None  # its carry, as a mask


@dataclass(eq=False)
class Carry:
    origin: Op | None
    mask: Byte | None = None


@dataclass
class Block:
    ops: list[Op] = field(default_factory=list)
    carry: Carry = field(default_factory=lambda: Carry(None))  # that is in the flag now
    _constants: dict[int, Byte] = field(default_factory=dict)

    def constant(self, value: int) -> Byte:
        return self._constants.setdefault(value, Byte(constant=value)) if value else ZERO

    def constants(self, value: int, size: int = 0) -> list[Byte]:
        return [self.constant(byte) for byte in value.to_bytes(size or size_of(value), "little")]

    def mask(self, carry: Carry) -> Byte:
        """All ones if it is set."""
        if not carry.mask:
            assert carry.origin
            carry.mask = carry.origin.saved_carry = Byte()
        return carry.mask

    def _append(self, op: Op, carry: Carry | None = None) -> None:
        if carry and carry is not self.carry:
            self.op("lsr", self.mask(carry))
        self.ops.append(op)
        if op.mnemonic not in KEEPS_CARRY:
            self.carry = Carry(op)

    def op(self, mnemonic: str, *operands: Byte | int, carry: Carry | None = None) -> Byte:
        """An instruction that changes its first register. `carry` is the one that it takes in."""
        sources = tuple(operand for operand in operands if isinstance(operand, Byte))
        text = "".join(f"{k % 256:#04x}" for k in operands if isinstance(k, int))
        self._append(Op(mnemonic, sources, (result := Byte(),), text), carry)
        return result

    def add(self, x: Byte, y: Byte, carry: Carry | None = None) -> Byte:
        return self.op("adc" if carry else "add", x, y, carry=carry)

    def subtract(self, x: Byte, y: Byte, borrow: Carry | None = None) -> Byte:
        return self.op("sbc" if borrow else "sub", x, y, carry=borrow)

    def multiply(self, x: Byte, y: Byte) -> tuple[Byte, Byte]:
        """The low byte and the high one."""
        low, high = Byte(), Byte()
        self._append(Op("mul", (x, y), (low, high)))
        return low, high

    def store(self, address: str, x: Byte) -> None:
        """To Y+k, Z+k, X+ or an absolute address. No byte whose home that is may be used later."""
        self.ops.append(Op("store", (x,), text=address))

    def park(self, address: str, x: Byte) -> Byte:
        """Stores it, and gives a byte that is read from there."""
        self.store(address, x)
        return Byte(address)

    def store_all(self, base: str, row: Iterable[Byte], offset: int = 0) -> None:
        for k, byte in enumerate(row, offset):
            self.store(base if base == "X+" else f"{base}+{k}", byte)

    def keep(self, target: Byte, x: Byte) -> None:
        """Copies x into the register of `target`, whose old value must not be used later."""
        self.ops.append(Op("keep", (x,), text=f"r{target.register}"))

    def repoint(self, pointer: str, *instructions: str) -> None:
        """They may change that pointer and the flags. No byte that lies there may be used later."""
        self.ops.append(Op("repoint", text="\n".join([pointer, *instructions])))
        self.carry = Carry(None)


def size_of(number: int) -> int:
    return (number.bit_length() + 7) // 8


def bytes_at(base: str, size: int, offset: int = 0) -> list[Byte]:
    return [Byte(f"{base}+{offset + k}") for k in range(size)]


def in_registers(first: int, size: int) -> list[Byte]:
    return [Byte(register=first + k) for k in range(size)]
