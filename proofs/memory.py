"""The memory that a function may use: its buffers, its frame, and constants in flash."""

from dataclasses import dataclass

from mupq.build.image import Image
from proofs.errors import Unproved
from proofs.forms import Form
from proofs.words import Content


@dataclass(frozen=True, eq=False)
class Word:
    content: Content
    is_secret: bool = True  # even a constant may be, such as one case of a secret bit
    address: int | None = None  # of the instruction that made it


def public(number: int) -> Word:
    return Word(Form(number), False)


class Memory:
    """Values are kept by the word, and rights by the byte."""

    def __init__(self, image: Image) -> None:
        self.flash_start, self.flash = image.flat()
        self.cells: dict[int, Word] = {}
        self.unset: set[int] = set()  # bytes of those words that were neither given nor written
        self.writable: set[int] = set()
        self.written_by: dict[int, int] = {}  # the last instruction that did
        self.frame = range(0)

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
        if 0 <= (at := (address & ~3) - self.flash_start) <= len(self.flash) - 4:
            return public(int.from_bytes(self.flash[at : at + 4], "little"))
        if not self.holds(address, size):
            raise Unproved("it reads outside its inputs, or what it has not written")
        return self.cells[address & ~3]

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
