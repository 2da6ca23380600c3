"""Long numbers as functions that give a word when it is asked for."""

from collections.abc import Callable

from asmgen.m4 import Block, Carry, Value

Words = Callable[[int], Value]  # word k, loaded or computed when it is asked for


def once(words: Words) -> Words:
    """Keeps each word, and asks for them in rising order, as a carry chain needs."""
    known: list[Value] = []

    def word(k: int) -> Value:
        while len(known) <= k:
            known.append(words(len(known)))
        return known[k]

    return word


def from_memory(block: Block, pointer: Value, first: int = 0) -> Words:
    return lambda k: block.load(pointer, 4 * (first + k))


def chained(step: Callable[[int, Carry | None], tuple[Value, Carry]]) -> Words:
    """The words of a sum or difference, given how to make word k from the carry into it."""
    carries: list[Carry | None] = [None]

    def word(k: int) -> Value:
        value, carry = step(k, carries[k])
        carries.append(carry)
        return value

    return once(word)


def added(block: Block, x: Words, y: Words) -> Words:
    return chained(lambda k, carry: block.add(x(k), y(k), carry))


def subtracted(block: Block, x: Words, y: Words) -> Words:
    return chained(lambda k, carry: block.subtract(x(k), y(k), carry))


def doubled(block: Block, x: Words) -> Words:
    return chained(lambda k, carry: block.add(word := x(k), word, carry))
