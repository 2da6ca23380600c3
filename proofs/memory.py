"""The memory that a function may use: its buffers, its frame, and constants in flash."""

from collections import deque
from dataclasses import dataclass

from proofs.code import Code
from proofs.errors import Unproved
from proofs.forms import Form
from proofs.words import Content

REGION = 1 << 20  # no two buffers share one


@dataclass(frozen=True, eq=False, slots=True)
class Word:
    content: Content
    is_secret: bool = True  # even a constant may be, such as one case of a secret bit
    address: int | None = None  # of the instruction that made it


def public(number: int) -> Word:
    return Word(Form(number), False)


@dataclass
class Access:
    """One that a claim lists, because its place depends on public data."""

    guard: Form  # 1 if it happens
    address: Form
    size: int
    loads: bool
    word: Word | None = None  # what it finds, or has stored


class Memory:
    """Values are kept by the word, and rights by the byte."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self.cells: dict[int, Word] = {}
        self.unset: set[int] = set()  # bytes of those words that were neither given nor written
        self.writable: set[int] = set()
        self.written_by: dict[int, int] = {}  # the last instruction that did
        self.frame = range(0)
        # By region: the unknown bytes by which a buffer is unaligned, and the accesses yet to come.
        self.skews: dict[int, Form] = {}
        self.listed: dict[int, deque[Access]] = {}

    def cell_address(self, address: Form, may_be_unaligned: bool) -> int:
        """Cells lie as if their buffer were aligned."""
        skew = self.skews.get(address.constant // REGION)
        if address.terms != (skew.terms if skew else {}):
            raise Unproved("an address depends on the alignment of a buffer")
        if skew and not may_be_unaligned:
            raise Unproved("this instruction faults on a buffer that is not aligned")
        return address.constant

    def next_listed(self, guard: Form, address: Form, size: int, loads: bool) -> Access:
        if not (waiting := self.listed[address.constant // REGION]):
            raise Unproved("it makes more accesses to a buffer than the claim lists")
        due = waiting.popleft()
        if (due.guard, due.address, due.size, due.loads) != (guard, address, size, loads):
            raise Unproved("an access is not the next one that the claim lists")
        return due

    def _check(self, address: int, size: int, sp: int) -> None:
        if address % size:
            raise Unproved("an unaligned access is not modelled")
        if address in self.frame and address < sp:
            raise Unproved("it uses memory below the stack pointer")

    def holds(self, address: int, size: int) -> bool:
        return address & ~3 in self.cells and self.unset.isdisjoint(range(address, address + size))

    def load(self, address: int, sp: int, size: int = 4) -> Word:
        """The whole word in which those bytes lie."""
        self._check(address, size, sp)
        if self.holds(address, size):
            return self.cells[address & ~3]
        if (found := self._code.read(address, size)) is None:
            raise Unproved("it reads outside its inputs, or what it has not written")
        return public(int.from_bytes(found, "little") << 8 * (address % 4))

    def store(self, address: int, word: Word, sp: int, instruction: int, size: int = 4) -> None:
        """`word` is what the whole word then holds."""
        self._check(address, size, sp)
        written, cell = range(address, address + size), address & ~3
        if address not in self.frame and not self.writable.issuperset(written):
            raise Unproved("it writes outside its outputs and its frame")
        if cell not in self.cells:
            self.unset.update(range(cell, cell + 4))
        self.unset.difference_update(written)
        self.cells[cell], self.written_by[cell] = word, instruction

    def release(self, addresses: range) -> None:
        """An interrupt may overwrite stack that has been given back."""
        for address in addresses:
            self.cells.pop(address, None)
