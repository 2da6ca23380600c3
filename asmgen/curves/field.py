"""The interface on which the formulas are written, and its base for fields that write a block.

A field may have *loose* elements, which are larger than *tight* ones and cheaper to make. Sums and
differences take either, and give tight ones. The second factor of a product must be tight, and so
must what is squared or selected.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from asmgen.bignum.words import Words, from_memory, once
from asmgen.m4 import Block, Place, Value

E = TypeVar("E")


class Field(ABC, Generic[E]):
    combines = False  # whether `combine` is one operation

    @abstractmethod
    def multiply(self, a: E, b: E) -> E:
        """Loose."""

    @abstractmethod
    def square(self, a: E) -> E:
        """Loose."""

    @abstractmethod
    def add(self, a: E, b: E) -> E: ...

    @abstractmethod
    def subtract(self, a: E, b: E) -> E: ...

    @abstractmethod
    def accumulate(self, a: E, factor: int, b: E | None = None) -> E:
        """a factor + b, loose, for a factor below 2^20."""

    @abstractmethod
    def tighten(self, a: E) -> E: ...

    @abstractmethod
    def select(self, if_set: Sequence[E], if_clear: Sequence[E]) -> list[E]:
        """By a secret bit that the code is given."""

    @abstractmethod
    def comment(self, text: str) -> None: ...

    def as_first_factor(self, a: E) -> E:
        """The form in which to keep it until it is one."""
        return a

    def square_tight(self, a: E) -> E:
        return self.tighten(self.square(a))

    def combine(self, f: int, a: E, g: int, b: E) -> E:
        """f a - g b, tight, for factors below 256."""
        a, b = (x if by == 1 else self.accumulate(x, by) for by, x in ((f, a), (g, b)))
        return self.subtract(a, b)

    def plus_and_minus(self, a: E, b: E, c: E) -> tuple[E, E]:
        """a b + c and a b - c, tight."""
        product = self.square(a) if a is b else self.multiply(a, b)
        return self.add(product, c), self.subtract(product, c)


@dataclass(frozen=True)
class Element:
    word: Words
    top: Value | None = None  # a small word above the others, which makes it loose


def listed(words: Sequence[Value], top: Value | None = None) -> Element:
    return Element(words.__getitem__, top)


class Unrolled(Field[Element]):
    """Writes each operation into a block. In memory, elements are numbered from where a pointer, or
    SP, points. The GE flags that the block starts with make the selections."""

    def __init__(self, block: Block, words: int) -> None:
        self.block, self.n = block, words
        self._tight: dict[Element, Element] = {}

    @abstractmethod
    def _tightened(self, a: Element, top: Value) -> Element: ...

    def tighten(self, a: Element) -> Element:
        if a.top and a not in self._tight:
            self._tight[a] = self._tightened(a, a.top)
        return self._tight.get(a, a)

    def loose_sum(self, a: Element, b: Element) -> Element:
        block, words, carry = self.block, [], None
        for k in range(self.n):
            word, carry = block.add(a.word(k), b.word(k), carry)
            words.append(word)
        first, second = a.top or b.top or block.constant(0), (a.top and b.top) or 0
        return listed(words, block.add(first, second, carry)[0])

    def loose_difference(self, a: Element, b: Element) -> Element:
        """Its top is signed."""
        block, words, borrow = self.block, [], None
        for k in range(self.n):
            word, borrow = block.subtract(a.word(k), b.word(k), borrow)
            words.append(word)
        assert borrow
        if a.top or b.top:
            return listed(words, block.subtract(a.top or block.constant(0), b.top or 0, borrow)[0])
        return listed(words, block.borrow_mask(borrow, words[-1]))

    def comment(self, text: str) -> None:
        self.block.comment(text)

    def multiply_tight(self, a: Element, b: Element) -> Element:
        return self.tighten(self.multiply(a, b))

    def accumulate(self, a: Element, factor: int | Value, b: Element | None = None) -> Element:
        block, words, carry = self.block, [], list[Value]()
        factor = block.constant(factor) if isinstance(factor, int) else factor
        for k in range(self.n):
            word, *carry = block.multiply_add(
                a.word(k), factor, [b.word(k), *carry] if b else carry
            )
            words.append(word)
        top = block.alu("add", carry[0], b.top) if b and b.top else carry[0]
        return listed(words, block.op("mla", a.top, factor, top) if a.top else top)

    def select(self, if_set: Sequence[Element], if_clear: Sequence[Element]) -> list[Element]:
        """Each word is chosen when it is first needed."""
        block, ge = self.block, self.block.ge_on_entry

        def chosen(one: Element, other: Element) -> Element:
            return Element(once(lambda k: block.select(ge, one.word(k), other.word(k))))

        return list(map(chosen, if_set, if_clear))

    def at(self, pointer: Value, index: int = 0) -> Element:
        return Element(from_memory(self.block, pointer, self.n * index))

    def store(self, pointer: Value, a: Element, index: int = 0) -> None:
        a = self.tighten(a)
        for k in range(self.n):
            self.block.store(pointer, 4 * (self.n * index + k), a.word(k))

    def in_frame(self, index: int) -> Element:
        return listed([self.block.read(self._place(index, k)) for k in range(self.n)])

    def store_in_frame(self, index: int, a: Element) -> None:
        a = self.tighten(a)
        for k in range(self.n):
            write_at_once(self.block, self._place(index, k), a.word(k))

    def _place(self, index: int, word: int) -> Place:
        return Place("sp", 4 * (self.n * index + word))


def write_at_once(block: Block, place: Place, word: Value) -> None:
    """As soon as the word is made, so that it leaves its register."""
    block.write(place, word)
    made = next(at for at in reversed(range(len(block.ops))) if word in block.ops[at].outputs)
    block.ops.insert(made + 1, block.ops.pop())
