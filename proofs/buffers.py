"""The numbers and coefficients that a claim lays out in a buffer."""

from dataclasses import dataclass, field

from proofs.errors import Unproved
from proofs.forms import Form, combination
from proofs.memory import Memory, Word
from proofs.values import Value
from proofs.words import RADIX, Content, Halves, Words


@dataclass
class Field:
    value: Value
    offset: int  # in halfwords, like the size
    size: int
    is_signed: bool
    interval: tuple[int, int] = (0, 0)


def read_number(words: Words, memory: Memory, address: int, count: int) -> Form:
    parts = []
    for k in range(count):
        if not memory.holds(address + 4 * k, 4):
            raise Unproved("a number is not written in full")
        cell = memory.cells[address + 4 * k]
        words.address = cell.address  # that instruction drops any carry that shows only now
        parts.append((RADIX**k, words.unsigned(cell.content)))
    return combination(parts)


@dataclass
class Buffer:
    """Inputs follow one another from its start, and so do outputs."""

    address: int
    words: Words
    inputs: list[Field] = field(default_factory=list)
    outputs: list[Field] = field(default_factory=list)
    _contents: dict[int, Content] = field(default_factory=dict)  # by offset

    def _append(self, fields: list[Field], name: str, size: int, is_signed: bool) -> Field:
        offset = fields[-1].offset + fields[-1].size if fields else 0
        if size < 1 or (size > 1 and offset % 2):
            raise Unproved(f"{name} is empty, or does not start on a word")
        fields.append(Field(Value(name=name), offset, size, is_signed))
        return fields[-1]

    def add_output(self, name: str, size: int, is_signed: bool) -> Value:
        new, count = self._append(self.outputs, name, size, is_signed), 1 << 16 * size
        new.interval = (-count // 2, count // 2 - 1) if is_signed else (0, count - 1)
        return new.value

    def add_input(self, name: str, size: int, least: int, most: int) -> Value:
        new = self._append(self.inputs, name, size, least < 0)
        if not 0 <= most - least < 1 << 16 * size:
            raise Unproved(f"the bounds of {name} do not fit its size")
        new.interval = least, most
        if size <= 2:
            parts = [self.words.new(least, most)[0]]
        elif most & most + 1:  # words that are split from one atom keep its bound as a whole
            parts = [self.words.new(least, most)[0]]
            while 2 * len(parts) < size:
                parts[-1:] = self.words.split(parts[-1], 32)
        else:
            limits = ((most >> 32 * k) % RADIX for k in range(size // 2))
            parts = [self.words.new(0, limit)[0] if limit else Form() for limit in limits]
        new.value.form = combination((RADIX**k, part) for k, part in enumerate(parts))
        if size == 1:
            low = self._contents.get(new.offset & ~1)
            other = low.bottom if isinstance(low, Halves) else self.words.new(0, 0xFFFF)[0]
            halves = (other, parts[0]) if new.offset % 2 else (parts[0], other)
            self._contents[new.offset & ~1] = Halves(*halves)
        else:
            self._contents |= {new.offset + 2 * k: part for k, part in enumerate(parts)}
        return new.value

    def lay_out(self, memory: Memory) -> None:
        memory.cells |= {self.address + 2 * k: Word(one) for k, one in self._contents.items()}
        given = {address for one in self.inputs for address in self._bytes(one)}
        memory.unset |= {address ^ 2 for address in given} - given
        memory.writable |= {address for one in self.outputs for address in self._bytes(one)}

    def _bytes(self, one: Field) -> range:
        return range(self.address + 2 * one.offset, self.address + 2 * (one.offset + one.size))

    def collect(self, memory: Memory) -> None:
        for one in self.outputs:
            address, words = self.address + 2 * one.offset, self.words
            one.value.address = memory.written_by.get(address + 2 * one.size - 2 & ~3)
            if not memory.holds(address, min(2 * one.size, 4)):
                raise Unproved(f"{one.value.name} is not written")
            content = memory.cells[address & ~3].content
            if one.size == 1:
                one.value.form = words.signed(words.half(content, bool(address & 2)), 16)
            elif one.is_signed:
                one.value.form = words.signed(content)
            else:
                one.value.form = read_number(words, memory, address, one.size // 2)
