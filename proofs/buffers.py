"""The numbers, coefficients and bits that a claim lays out in a buffer."""

from dataclasses import dataclass, field

from proofs.errors import Unproved
from proofs.forms import Form, combination
from proofs.memory import Memory, Word
from proofs.values import Value
from proofs.words import RADIX, Content, Halves, Words


@dataclass
class Output:
    value: Value
    offset: int  # in bits, like the size
    size: int
    is_signed: bool


def _cell(words: Words, memory: Memory, address: int, size: int = 4) -> Content:
    if not memory.holds(address, size):
        raise Unproved("a number is not written in full")
    cell = memory.cells[address & ~3]
    words.address = cell.address  # that instruction drops any carry that shows only now
    return cell.content


def read_number(words: Words, memory: Memory, address: int, count: int) -> Form:
    cells = (_cell(words, memory, address + 4 * k) for k in range(count))
    return combination((RADIX**k, words.unsigned(cell)) for k, cell in enumerate(cells))


@dataclass
class Buffer:
    """Inputs follow one another from its start, and so do outputs. Sizes are in bits."""

    address: int
    words: Words
    skew: Form = field(default_factory=Form)
    inputs: list[tuple[object, Form]] = field(default_factory=list)  # each with its size and bounds
    outputs: list[Output] = field(default_factory=list)
    given: int = 0
    written: int = 0
    _contents: dict[int, Content] = field(default_factory=dict)  # by word
    _unset: set[int] = field(default_factory=set)  # bytes of those words

    def add_word(self, content: Content) -> None:
        if self.given % 32:
            raise Unproved("an input does not start on a word")
        self._contents[self.given // 32] = content
        self.given += 32

    def add_number(self, size: int, least: int, most: int) -> Form:
        if size == 32:
            parts = [self.words.new(least, most)[0]]
        elif most & most + 1:  # words that are split from one atom keep its bound as a whole
            parts = [self.words.new(least, most)[0]]
            while 32 * len(parts) < size:
                parts[-1:] = self.words.split(parts[-1], 32)
        else:
            limits = ((most >> k) % RADIX for k in range(0, size, 32))
            parts = [self.words.new(0, limit)[0] if limit else Form() for limit in limits]
        for part in parts:
            self.add_word(part)
        return combination((RADIX**k, part) for k, part in enumerate(parts))

    def add_halfword(self, least: int, most: int) -> Form:
        form, word = self.words.new(least, most)[0], self.given // 32
        top = range(4 * word + 2, 4 * word + 4)
        if self.given % 32 == 0:
            self._contents[word] = Halves(form, self.words.new(0, 0xFFFF)[0])
            self._unset.update(top)
        elif isinstance(low := self._contents.get(word), Halves):
            self._contents[word] = Halves(low.bottom, form)
            self._unset.difference_update(top)
        else:
            raise Unproved("a coefficient does not start on a halfword")
        self.given += 16
        return form

    def add_fields(self, size: int, count: int) -> list[Form]:
        """Each bit is an atom, so that masks and shifts keep a word linear."""
        bits = [self.words.new_bit() for _ in range(size * count)]

        def numbers(width: int) -> list[Form]:
            rows = (bits[at : at + width] for at in range(0, len(bits), width))
            return [combination((1 << k, bit) for k, bit in enumerate(row)) for row in rows]

        for word in numbers(32):
            self.add_word(word)
        return numbers(size)

    def reserve(self, size: int, alignment: int) -> int:
        """For an output. Gives its offset."""
        if size < 1 or self.written % alignment:
            raise Unproved("an output is empty, or is not aligned")
        self.written += size
        return self.written - size

    def lay_out(self, memory: Memory) -> None:
        memory.cells |= {self.address + 4 * k: Word(one) for k, one in self._contents.items()}
        memory.unset |= {self.address + byte for byte in self._unset}
        memory.writable |= set(range(self.address, self.address + self.written // 8))

    def _read(self, memory: Memory, one: Output) -> Form:
        words, address, first = self.words, self.address + one.offset // 32 * 4, one.offset % 32
        if one.is_signed and one.size == 16:
            cell = _cell(words, memory, address + first // 8, 2)
            return words.signed(words.half(cell, bool(first)), 16)
        if one.is_signed:
            return words.signed(_cell(words, memory, address))
        if one.size >= 32:
            return read_number(words, memory, address, one.size // 32)
        here = min(one.size, 32 - first)
        form = words.field(_cell(words, memory, address), first, here)
        if here < one.size:
            form += words.field(_cell(words, memory, address + 4), 0, one.size - here) * (1 << here)
        return form

    def collect(self, memory: Memory) -> None:
        for one in self.outputs:
            first, last = (
                self.address + bit // 8 for bit in (one.offset, one.offset + one.size - 1)
            )
            one.value.address = memory.written_by.get(last & ~3)
            if not memory.holds(first, 1):
                raise Unproved(f"{one.value.name} is not written")
            one.value.form = self._read(memory, one)
