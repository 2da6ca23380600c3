"""What a claim is written with: inputs and outputs, a call, and goals."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from mupq.build.image import Image
from proofs.buffers import Buffer, read_number
from proofs.definition import homes
from proofs.errors import Unproved
from proofs.forms import Form
from proofs.goals import Bound, Congruence, Goals
from proofs.machine import Machine
from proofs.memory import Word, public
from proofs.values import Value, value_of
from proofs.words import RADIX, Words

FIRST_BUFFER, BUFFER_DISTANCE = 0x2010_0000, 1 << 20
Argument = str | int | Value  # a buffer's name, a public number, or a secret


class Proof:
    """One run of a function. Its goals are settled when the claim has stated them all."""

    def __init__(self, image: Image, function: str, alias: str = "") -> None:
        """`alias` names buffers that are one, as in "c=a" or "c=a, d=b"."""
        self._words = Words()
        self._machine, self._function = Machine(image, self._words, function), function
        self._homes = homes(alias) if alias else {}
        self._buffers: dict[str, Buffer] = {}
        self._counts = Counter[tuple[str, str]]()
        self._inputs: list[Value] = []
        self._goals: list[Bound | Congruence] = []
        self._returned: Value | None = None
        self.called_first: set[str] = set()

    def _buffer(self, name: str) -> Buffer:
        address = FIRST_BUFFER + BUFFER_DISTANCE * len(self._buffers)
        return self._buffers.setdefault(self._homes.get(name, name), Buffer(address, self._words))

    def _next(self, kind: str, name: str) -> tuple[int, str]:
        self._counts[kind, name] += 1
        index = self._counts[kind, name] - 1
        return index, f"{name}[{index}]" if index else name

    def _input(self, name: str, size: int, least: int, most: int) -> Value:
        buffer, (index, label) = self._buffer(name), self._next("input", name)
        if index == len(buffer.inputs):
            self._inputs.append(buffer.add_input(label, size, least, most))
        elif (buffer.inputs[index].size, buffer.inputs[index].interval) != (size, (least, most)):
            raise Unproved(f"{label} is an alias of an input with another size or bound")
        return buffer.inputs[index].value

    # Each of these four appends to the buffer of that name.

    def input(self, name: str, words: int, below: int | None = None) -> Value:
        """An unsigned number, with its lowest word first."""
        return self._input(name, 2 * words, 0, (RADIX**words if below is None else below) - 1)

    def output(self, name: str, words: int) -> Value:
        return self._buffer(name).add_output(self._next("output", name)[1], 2 * words, False)

    def signed_input(self, name: str, bits: int, magnitude: int) -> Value:
        """A coefficient of 16 or 32 bits."""
        return self._input(name, _halfwords(bits), -magnitude, magnitude)

    def signed_output(self, name: str, bits: int) -> Value:
        return self._buffer(name).add_output(self._next("output", name)[1], _halfwords(bits), True)

    def word(self, name: str, below: int = RADIX) -> Value:
        """A secret argument."""
        if not 0 < below <= RADIX:
            raise Unproved(f"the bound of {name} does not fit a word")
        self._inputs.append(Value(self._words.new(0, below - 1)[0], name=name))
        return self._inputs[-1]

    def secret(self, number: int) -> Value:
        """One case of a secret argument, on which no branch or address may depend."""
        return Value(Form(number))

    def secret_input(self, name: str, words: Sequence[int]) -> None:
        """The same for a buffer."""
        address = self._buffer(name).address
        self._machine.memory.cells |= {address + 4 * k: Word(Form(w)) for k, w in enumerate(words)}

    def _argument(self, argument: Argument) -> Word:
        if isinstance(argument, Value):
            return Word(argument.linear())
        return public(argument if isinstance(argument, int) else self._buffer(argument).address)

    def _enter(self, arguments: Sequence[Argument]) -> None:
        if self._returned:
            raise Unproved("a claim makes one call; state another claim for the next")
        if unknown := self._homes.keys() - {name for _, name in self._counts}:
            raise Unproved(f"the alias names {min(unknown)}, which is not a buffer")
        self._machine.enter([*map(self._argument, arguments)])
        for buffer in self._buffers.values():
            buffer.lay_out(self._machine.memory)

    def call(self, *arguments: Argument) -> Value:
        """Gives r0, unsigned."""
        self._enter(arguments)
        return self.leave_loop()

    def call_first(self, function: str, made: str, words: int, *arguments: Argument) -> None:
        """Runs another function before `call`. It may write only `made`, a buffer of so many words
        whose form is private to the two, and which the second may only read."""
        machine, address = self._machine, self._buffer(made).address
        self.called_first.add(function)
        machine.start_at(function)
        self._enter(arguments)
        machine.memory.writable = set(range(address, address + 4 * words))
        machine.finish()
        machine.memory.writable = set()
        machine.forget_call()
        machine.start_at(self._function)

    # A function whose one loop is too long to unroll: its start, one turn, and its end.

    def enter_loop(self, *arguments: Argument) -> None:
        self._enter(arguments)
        self._loop = self._machine.loop()
        self._machine.run_to(self._loop.target)
        self._machine.forget_scratch()

    def turn(self) -> None:
        self._machine.run_to(self._loop.address)
        self._machine.step()
        self._machine.pc = self._loop.address + self._loop.size

    def in_frame(self, offset: int, words: int) -> Value:
        """The number that now lies so many bytes above SP."""
        memory, address = self._machine.memory, self._machine.sp + offset
        form = read_number(self._words, memory, address, words)
        return Value(form, name=f"[sp + {offset}]", address=memory.written_by.get(address))

    def leave_loop(self) -> Value:
        self._machine.finish()
        self._returned = Value(self._words.unsigned(self._machine.read("r0")), name="the result")
        self._returned.address = self._machine.word("r0").address
        for buffer in self._buffers.values():
            buffer.collect(self._machine.memory)
        return self._returned

    # Goals

    def equal(self, left: Value, right: Value | int) -> None:
        self.congruent(left, right, 0)

    def congruent(self, left: Value, right: Value | int, modulus: int) -> None:
        self._goals.append(Congruence(left, value_of(right), modulus))

    def below(self, value: Value, bound: int) -> None:
        self._goals.append(Bound(value, 0, bound - 1))

    def magnitude(self, value: Value, most: int) -> None:
        self._goals.append(Bound(value, -most, most))

    def settle(self) -> None:
        if not (self._returned and self._goals):
            raise Unproved("the claim makes no call, or states no goal")
        goals = Goals(self._words)
        for goal in self._goals:
            goals.settle(goal)
        outputs = {one.value: one.interval for b in self._buffers.values() for one in b.outputs}
        if free := goals.unconstrained(outputs or {self._returned: (0, RADIX - 1)}, self._goals):
            raise Unproved(f"no goal constrains {free[0].name}, so any value of it would pass")

    def described(self, inputs: Mapping[int, int]) -> Iterator[tuple[str, int]]:
        atoms = self._words.evaluate(inputs)
        return ((value.name, value.at(atoms)) for value in self._inputs)


def _halfwords(bits: int) -> int:
    if bits not in (16, 32):
        raise Unproved("a coefficient has 16 or 32 bits")
    return bits // 16
