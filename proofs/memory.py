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
    """By the addresses of words."""

    def __init__(self, image: Image) -> None:
        self.flash_start, self.flash = image.flat()
        self.cells: dict[int, Word] = {}
        self.writable: set[int] = set()
        self.written_by: dict[int, int] = {}  # the last instruction that did
        self.frame = range(0)

    def _check(self, address: int, sp: int) -> None:
        if address % 4:
            raise Unproved("an unaligned access is not modelled")
        if address in self.frame and address < sp:
            raise Unproved("it uses memory below the stack pointer")

    def load(self, address: int, sp: int) -> Word:
        self._check(address, sp)
        if 0 <= (at := address - self.flash_start) <= len(self.flash) - 4:
            return public(int.from_bytes(self.flash[at : at + 4], "little"))
        if address not in self.cells:
            raise Unproved("it reads outside its inputs, or what it has not written")
        return self.cells[address]

    def store(self, address: int, word: Word, sp: int, instruction: int) -> None:
        self._check(address, sp)
        if address not in self.writable and address not in self.frame:
            raise Unproved("it writes outside its outputs and its frame")
        self.cells[address], self.written_by[address] = word, instruction

    def release(self, addresses: range) -> None:
        """An interrupt may overwrite stack that has been given back."""
        for address in addresses:
            self.cells.pop(address, None)
