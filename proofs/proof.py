"""What a claim is written with: inputs and outputs, a call, and goals."""

import hashlib
import pickle
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Concatenate, ParamSpec

from proofs.errors import Unproved
from proofs.forms import Form
from proofs.run import Run
from proofs.values import Value, in_order, value_of
from proofs.vectors import Vector
from proofs.words import RADIX

Argument = str | int | Value  # a buffer's name, a public number, or a formula
Arguments = ParamSpec("Arguments")


class Proof:
    """It only notes what the claim says. So a statement can be recognised without being proved."""

    def __init__(self) -> None:
        self._steps: list[tuple[Callable[..., None], tuple[Any, ...]]] = []
        self._counts = Counter[tuple[str, str]]()
        self.is_bitwise = False

    def _note(
        self,
        step: Callable[Concatenate[Run, Arguments], None],
        *arguments: Arguments.args,
        **_: Arguments.kwargs,
    ) -> None:
        self._steps.append((step, arguments))

    def _next(self, kind: str, name: str) -> Value:
        index = self._counts[kind, name]
        self._counts[kind, name] += 1
        return Value(name=f"{name}[{index}]" if index else name)

    def _input(self, name: str, bits: int, least: int, most: int) -> Value:
        index, value = self._counts["input", name], self._next("input", name)
        if not (bits > 0 and 0 <= most - least < 1 << bits):
            raise Unproved(f"the bounds of {value.name} do not fit its size")
        self._note(Run.input, value, name, index, bits, least, most)
        return value

    def _output(self, name: str, bits: int, is_signed: bool) -> Value:
        self._note(Run.output, value := self._next("output", name), name, bits, is_signed)
        return value

    # Each of these appends to the buffer of that name.

    def input(self, name: str, words: int, below: int | None = None) -> Value:
        """An unsigned number, with its lowest word first."""
        return self._input(name, 32 * words, 0, (RADIX**words if below is None else below) - 1)

    def output(self, name: str, words: int) -> Value:
        return self._output(name, 32 * words, False)

    def signed_input(self, name: str, bits: int, magnitude: int | range) -> Value:
        """A coefficient of 16 or 32 bits."""
        return self._input(name, _coefficient(bits), *_ends(magnitude))

    def signed_output(self, name: str, bits: int) -> Value:
        return self._output(name, _coefficient(bits), True)

    def input_fields(self, name: str, bits: int, count: int) -> list[Value]:
        """Numbers of a few bits, which are packed from the lowest bit up."""
        _check_fields(bits, count)
        values = [self._next("input", name) for _ in range(count)]
        self._note(Run.input_fields, name, bits, *values)
        return values

    def output_fields(self, name: str, bits: int, count: int) -> list[Value]:
        _check_fields(bits, count)
        return [self._output(name, bits, False) for _ in range(count)]

    def input_bits(self, name: str, width: int) -> Vector:
        """With one of these, the code is followed bit by bit."""
        self.is_bitwise = True
        _check_fields(1, width)
        self._note(Run.input_bits, vector := Vector(width), name)
        return vector

    def output_bits(self, name: str, formula: Vector) -> None:
        """It is a goal too: the output is that formula."""
        self.is_bitwise = True
        _check_fields(1, formula.width)
        self._note(Run.output_bits, self._next("output", name), name, formula)

    def put(self, name: str, value: Value) -> None:
        """An input of one word, which is that formula modulo 2^32."""
        self._note(Run.put, name, value)

    def secret_input(self, name: str, words: Sequence[int]) -> None:
        """One case of a secret buffer."""
        for word in words:
            self.put(name, self.secret(word))

    def skip(self, name: str, words: int) -> None:
        """A gap between inputs, which may not be read."""
        self._note(Run.skip, name, words)

    # Arguments

    def unaligned(self, *names: str) -> None:
        """These buffers may start at any byte, unless they are aliases of one that may not."""
        self._steps.insert(0, (Run.unaligned, names))

    def word(self, name: str, below: int = RADIX) -> Value:
        """A secret number, to be passed by value or to be used in `put`."""
        if not 0 < below <= RADIX:
            raise Unproved(f"the bound of {name} does not fit a word")
        self._note(Run.word, value := Value(name=name), below)
        return value

    def secret(self, number: int) -> Value:
        """One case of a secret argument, on which no branch or address may depend."""
        return Value(Form(number))

    def address(self, name: str) -> Value:
        """Of a buffer."""
        self._note(Run.address, value := Value(name=name, is_secret=False), name)
        return value

    def table(self, symbol: str) -> Value:
        """The address of constants in flash."""
        self._note(Run.table, value := Value(name=symbol, is_secret=False), symbol)
        return value

    def number(self, bits: Vector) -> Value:
        """Up to 32 bits, as an unsigned number."""
        self._note(Run.number, value := Value(), bits)
        return value

    # Code whose branches and addresses depend on public data. A condition is one comparison.

    def given(self, condition: Value) -> None:
        """It is public, and holds in this case of the claim."""
        self._note(Run.given, condition)

    def loads(self, name: str, index: Value, bits: int, magnitude: int, when: Value) -> Value:
        """The next access to an array of signed coefficients. All of them must be listed."""
        value = self._next("input", name)
        self._note(Run.access, value, name, index, _coefficient(bits), when, magnitude)
        return value

    def stores(self, name: str, index: Value, bits: int, when: Value) -> Value:
        value = self._next("output", name)
        self._note(Run.access, value, name, index, _coefficient(bits), when, None)
        return value

    # The call

    def _arguments(self, arguments: Sequence[Argument]) -> list[Value]:
        return [self.address(one) if isinstance(one, str) else value_of(one) for one in arguments]

    def allow(self, instructions: int) -> None:
        """For a function that runs longer than the usual limit."""
        self._note(Run.allow, instructions)

    def call(self, *arguments: Argument) -> Value:
        """Gives r0, unsigned."""
        self._note(Run.enter, *self._arguments(arguments))
        return self.leave_loop()

    def high_result(self) -> Value:
        """r1, after the call."""
        self._note(Run.result, value := Value(name="the result's high word"), "r1")
        return value

    def call_first(self, function: str, made: str, words: int, *arguments: Argument) -> None:
        """Runs another function before `call`. It may write only `made`, a buffer of so many words
        whose form is private to the two, and which the second may only read."""
        self._note(Run.call_first, function, made, words, *self._arguments(arguments))

    # A function whose one loop is too long to unroll: its start, its turns, and its end.

    def enter_loop(self, *arguments: Argument) -> None:
        self._note(Run.enter, *self._arguments(arguments))
        self._note(Run.reach_loop)

    def turn(self) -> None:
        self._note(Run.turn)

    def in_frame(self, offset: int, words: int) -> Value:
        """The number that now lies so many bytes above SP."""
        self._note(Run.held, value := Value(name=f"[sp + {offset}]"), offset, words)
        return value

    def in_buffer(self, name: str, words: int) -> Value:
        """The number with which a buffer now starts."""
        self._note(Run.held, value := Value(name=name), name, words)
        return value

    def loop_body(
        self, state: str | int, count: int, words: int, head: int, tail: int, **given: Argument
    ) -> tuple[list[Value], list[Value]]:
        """Runs the loop but for its first `head` and last `tail` instructions, on any state of
        `count` numbers, in a buffer or so many bytes above SP. Gives them before it and after."""
        for register, value in zip(given, self._arguments([*given.values()]), strict=True):
            self._note(Run.given_to_body, register, value)
        before, after = ([self._next(k, "the state") for _ in range(count)] for k in "io")
        self._note(Run.loop_body, state, words, head, tail, *before, *after)
        return before, after

    def turns(self, given: Sequence[Mapping[str, Argument]]) -> None:
        """The loop ends after just these turns, which give its body these registers. The state is
        then the one after the body."""
        for k, registers in enumerate(given, start=1):
            due = self._arguments([*registers.values()])
            self._note(Run.turn_with, k == len(given), tuple(registers), *due)

    def leave_loop(self) -> Value:
        self._note(Run.leave, value := Value(name="the result"))
        return value

    # Goals

    def equal(self, left: Value, right: Value | int) -> None:
        self.congruent(left, right, 0)

    def congruent(self, left: Value, right: Value | int, modulus: int) -> None:
        self._note(Run.congruent, left, value_of(right), modulus)

    def below(self, value: Value, bound: int) -> None:
        self._note(Run.within, value, 0, bound - 1)

    def magnitude(self, value: Value, most: int) -> None:
        self._note(Run.within, value, -most, most)

    def divided(
        self, product: Value, words: int, modulus: Value, result: Value | None = None
    ) -> Value:
        """The result is product / 2^(32 words), for a modulus that is an input. If no result is
        named, the code must make such a number and go on to multiply it."""
        value = Value(name="an intermediate result") if result is None else result
        self._steps.insert(0, (Run.leave_carries_unbounded, ()))  # this goal bounds the last one
        self._note(Run.divided, value, result is None, product, words, modulus)
        return value

    # For the prover

    def digest(self) -> str:
        """Of all that has been said, so long as no run has filled it in."""
        roots = [one for _, said in self._steps for one in said if isinstance(one, Value | Vector)]
        return hashlib.sha256(pickle.dumps((in_order(roots), self._steps))).hexdigest()

    def play(self, run: Run) -> None:
        for step, arguments in self._steps:
            step(run, *arguments)


def _coefficient(bits: int) -> int:
    if bits not in (16, 32):
        raise Unproved("a coefficient has 16 or 32 bits")
    return bits


def _ends(magnitude: int | range) -> tuple[int, int]:
    return (-magnitude, magnitude) if isinstance(magnitude, int) else (magnitude[0], magnitude[-1])


def _check_fields(bits: int, count: int) -> None:
    if not 0 < bits < 32 or count < 1 or bits * count % 32:
        raise Unproved("fields have fewer than 32 bits, and together fill whole words")
