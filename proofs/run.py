"""One run of a function, as a claim has described it. proof.py says what each step means."""

import itertools
from collections import deque
from collections.abc import Iterator, Mapping, Sequence

from proofs.bitwise import Bitwise, word_of
from proofs.buffers import Buffer, Output, read_number
from proofs.code import Code
from proofs.definition import homes
from proofs.errors import Unproved
from proofs.forms import Form, combination
from proofs.goals import Bound, Congruence, Division, Goal, Goals
from proofs.loops import Body, Loop
from proofs.machine import Machine
from proofs.memory import REGION, Access, Memory, Word
from proofs.state import ALWAYS
from proofs.values import SIGN, Value, in_order
from proofs.vectors import Vector
from proofs.words import RADIX, Words

FIRST_BUFFER = 0x2010_0000


class Run:
    def __init__(
        self, code: Code, function: str, alias: str = "", is_bitwise: bool = False
    ) -> None:
        """`alias` names buffers that are one, as in "c=a" or "c=a, d=b"."""
        self.words = Bitwise() if is_bitwise else Words()
        self.machine, self._code = Machine(code, self.words, function), code
        self._function, self._homes = function, homes(alias) if alias else {}
        self._declared, self._unaligned = set[str](), set[str]()  # names of buffers
        self._buffers: dict[str, Buffer] = {}
        self._inputs: list[Value] = []
        self._outputs: dict[Value, tuple[int, int]] = {}  # each with all that it could hold
        self._input_bits: dict[Vector, Sequence[int]] = {}
        self._output_bits: list[tuple[str, int, Vector]] = []  # with a name and an address
        self._stores: list[tuple[Value, Access]] = []
        self._divided: set[Value] = set()
        self._goals: list[Goal] = []
        self._returned: Value | None = None
        self._loop: Loop | None = None
        self._body: Body | None = None
        self._given_to_body: dict[str, Word] = {}

    def _buffer(self, name: str) -> Buffer:
        self._declared.add(name)
        if (home := self._homes.get(name, name)) not in self._buffers:
            new = self._buffers[home] = Buffer(
                FIRST_BUFFER + REGION * len(self._buffers), self.words
            )
            if {name, *(one for one in self._homes if self._homes[one] == home)} <= self._unaligned:
                new.skew = self.machine.memory.skews[new.address // REGION] = self.words.new(0, 3)[
                    0
                ]
        return self._buffers[home]

    def _own_buffer(self, name: str) -> Buffer:
        """For an input that two names cannot share."""
        buffer = self._buffer(name)
        if name in self._homes and buffer.inputs and buffer.inputs[-1][0] != name:
            raise Unproved(f"{name} is an alias of another input, which only numbers can be")
        buffer.inputs.append((name, Form()))
        return buffer

    @property
    def _bitwise(self) -> Bitwise:
        assert isinstance(self.words, Bitwise)
        return self.words

    def _form(self, value: Value) -> Form:
        if value.factors:
            return self.words.product(*map(self._form, value.factors))
        if value.addends:
            return combination((c, self._form(addend)) for c, addend in value.addends)
        if value.quotient and value not in self._divided:
            self._divided.add(value)
            form, divisor = self._form(value.quotient[0]), value.quotient[1]
            is_sign = divisor == SIGN
            value.form = self.words.sign(form) if is_sign else self.words.quotient(form, divisor)
        return value.linear()

    def _word(self, value: Value) -> Word:
        return Word(self._form(value), any(leaf.is_secret for leaf in value.leaves()))

    # Buffers and arguments

    def unaligned(self, *names: str) -> None:
        self._unaligned.update(names)

    def input(self, value: Value, name: str, index: int, bits: int, least: int, most: int) -> None:
        buffer, shape = self._buffer(name), (bits, least, most)
        if name in self._homes and index < len(buffer.inputs):
            if buffer.inputs[index][0] != shape:
                raise Unproved(f"{value.name} is an alias of an input with another size or bound")
            value.form = buffer.inputs[index][1]
            return
        value.form = buffer.add_halfword(least, most) if bits == 16 else buffer.add_number(*shape)
        buffer.inputs.append((shape, value.form))
        self._inputs.append(value)

    def input_fields(self, name: str, bits: int, *values: Value) -> None:
        forms = self._own_buffer(name).add_fields(bits, len(values))
        for value, form in zip(values, forms, strict=True):
            value.form = form
        self._inputs += values

    def input_bits(self, vector: Vector, name: str) -> None:
        bits = [self._bitwise.booleans.unknown() for _ in range(vector.width)]
        self._input_bits[vector], buffer = bits, self._own_buffer(name)
        for k in range(0, vector.width, 32):
            buffer.add_word(word_of(bits[k : k + 32]))

    def put(self, name: str, value: Value) -> None:
        self._own_buffer(name).add_word(self._form(value))

    def skip(self, name: str, words: int) -> None:
        self._own_buffer(name).given += 32 * words

    def _expect(self, value: Value, bits: int, is_signed: bool) -> None:
        least = -(1 << bits - 1) if is_signed else 0
        self._outputs[value] = least, least + (1 << bits) - 1

    def output(self, value: Value, name: str, bits: int, is_signed: bool) -> None:
        buffer, alignment = self._buffer(name), min(bits, 32) if is_signed or bits >= 32 else 1
        buffer.outputs.append(Output(value, buffer.reserve(bits, alignment), bits, is_signed))
        self._expect(value, bits, is_signed)

    def output_bits(self, label: Value, name: str, formula: Vector) -> None:
        buffer = self._buffer(name)
        address = buffer.address + buffer.reserve(formula.width, 32) // 8
        self._output_bits.append((label.name, address, formula))

    def word(self, value: Value, below: int) -> None:
        value.form = self.words.new(0, below - 1)[0]
        self._inputs.append(value)

    def address(self, value: Value, name: str) -> None:
        value.form = self._buffer(name).skew + self._buffer(name).address

    def table(self, value: Value, symbol: str) -> None:
        value.form = Form(self._code.address(symbol))

    def number(self, value: Value, vector: Vector) -> None:
        if not 0 < vector.width <= 32:
            raise Unproved("a number of bits has at most 32")
        (bits,) = self._bitwise.formulas([vector], self._input_bits)
        value.form = self.words.unsigned(word_of(bits))

    # Public conditions

    def _public(self, condition: Value, is_given: bool) -> Form:
        form = self._form(condition)
        if self.words.interval(form) not in ((0, 1), (1, 1)):
            raise Unproved("a condition must be a comparison that can hold")
        if form.terms:
            holds = ALWAYS if is_given else form
            self.machine.public_conditions |= {form: holds, ALWAYS - form: ALWAYS - holds}
        return form

    def given(self, condition: Value) -> None:
        self._public(condition, True)

    def access(
        self, value: Value, name: str, index: Value, bits: int, when: Value, magnitude: int | None
    ) -> None:
        start, size = self._buffer(name).address, bits // 8
        if name in self._homes or name in self._unaligned:
            raise Unproved(f"{name} has listed accesses, so it is aligned and has no alias")
        address = self._form(index) * size + start
        access = Access(self._public(when, False), address, size, magnitude is not None)
        self.machine.memory.listed.setdefault(start // REGION, deque()).append(access)
        if magnitude is None:
            self._stores.append((value, access))
            self._expect(value, bits, True)
        else:
            self.word(value, 2 * magnitude + 1)
            value.form = value.linear() - magnitude
            access.word = Word(value.form)

    # The call

    def allow(self, instructions: int) -> None:
        self.machine.most_instructions = instructions

    def enter(self, *arguments: Value) -> None:
        if self._returned is not None:
            raise Unproved("a claim makes one call; state another claim for the next")
        if unknown := (self._homes.keys() | self._unaligned) - self._declared:
            kind = "the alias" if min(unknown) in self._homes else "unaligned()"
            raise Unproved(f"{kind} names {min(unknown)}, which is not a buffer")
        self.machine.enter([*map(self._word, arguments)])
        for buffer in self._buffers.values():
            is_listed = buffer.address // REGION in self.machine.memory.listed
            if is_listed and (buffer.given or buffer.written):
                raise Unproved("a buffer with listed accesses has no other input or output")
            buffer.lay_out(self.machine.memory)

    def call_first(self, function: str, made: str, words: int, *arguments: Value) -> None:
        machine, address = self.machine, self._buffer(made).address
        machine.start_at(function)
        self.enter(*arguments)
        machine.memory.writable = set(range(address, address + 4 * words))
        machine.finish()
        machine.memory.writable = set()
        machine.forget_call()
        machine.start_at(self._function)

    def result(self, value: Value, register: str) -> None:
        word = self.machine.word(register)
        value.form, value.address = self.words.unsigned(word.content), word.address

    def leave(self, value: Value) -> None:
        if self._loop:
            self._loop.leave()
        self.machine.finish()
        self.result(value, "r0")
        self._returned = value
        for buffer in self._buffers.values():
            buffer.collect(self.machine.memory)
        for stored, access in self._stores:
            assert access.word
            stored.form = self.words.signed(access.word.content, 8 * access.size)
            stored.address = access.word.address

    # Loops

    def reach_loop(self) -> None:
        self._loop = Loop(self.machine)

    def _entered(self) -> Loop:
        if not self._loop:
            raise Unproved("the claim has not entered the loop")
        return self._loop

    def turn(self) -> None:
        self._entered().turn()

    def _place(self, place: str | int) -> int:
        return self._buffer(place).address if isinstance(place, str) else self.machine.sp + place

    def _read(self, memory: Memory, address: int, words: int, values: Sequence[Value]) -> None:
        for at, value in zip(itertools.count(address, 4 * words), values):
            value.form = read_number(self.words, memory, at, words)
            value.address = self.machine.memory.written_by.get(at)

    def held(self, value: Value, place: str | int, words: int) -> None:
        self._read(self.machine.memory, self._place(place), words, [value])

    def given_to_body(self, register: str, value: Value) -> None:
        if register not in self.machine.registers:
            raise Unproved(f"{register} is not a register")
        self._given_to_body[register] = self._word(value)

    def loop_body(self, place: str | int, words: int, head: int, tail: int, *values: Value) -> None:
        """The values are the state before the body, and then after it."""
        start, count, view = self._place(place), len(values) // 2, Memory(self._code)
        view.cells = {start + 4 * k: self.machine.unknown() for k in range(words * count)}
        self._read(view, start, words, values[:count])
        self._inputs += values[:count]
        self._body = self._entered().body(view.cells, head, tail, **self._given_to_body)
        view.cells = self._body.after
        self._read(view, start, words, values[count:])

    def turn_with(self, is_last: bool, registers: Sequence[str], *due: Value) -> None:
        if not self._body or set(registers) != self._given_to_body.keys():
            raise Unproved("each turn must name the registers that the loop's body was given")
        found = self._entered().turn_with(self._body, is_last)
        for register, value in zip(registers, due, strict=True):
            form = self.words.unsigned(found[register].content)
            actual = Value(form, name=f"{register} in a turn", address=found[register].address)
            self.congruent(actual, value, RADIX)
        if is_last:
            self._body.put_back()
            self._body = None

    # Goals

    def congruent(self, left: Value, right: Value, modulus: int) -> None:
        self._goals.append(Congruence(left, right, modulus))

    def within(self, value: Value, least: int, most: int) -> None:
        self._goals.append(Bound(value, least, most))

    def leave_carries_unbounded(self) -> None:
        self.words.follows_chains = False

    def divided(
        self, result: Value, is_inner: bool, product: Value, words: int, modulus: Value
    ) -> None:
        self._goals.append(Division(result, is_inner, product, words, modulus))

    def _compare_bits(self) -> None:
        memory, words = self.machine.memory, self._bitwise
        formulas = words.formulas([one for *_, one in self._output_bits], self._input_bits)
        for (name, start, _), due in zip(self._output_bits, formulas, strict=True):
            for k in range(0, len(due), 32):
                if not memory.holds(address := start + k // 8, 4):
                    raise Unproved(f"{name} is not written")
                if words.bits(memory.cells[address].content) != tuple(due[k : k + 32]):
                    reason = (
                        f"{name} is not shown to be equal to its formula: word {k // 32} differs"
                    )
                    raise Unproved(reason, memory.written_by.get(address))

    def settle(self) -> None:
        if self._returned is None or not (self._goals or self._output_bits):
            raise Unproved("the claim makes no call, or states no goal")
        if self._output_bits:
            self._compare_bits()
        for node in in_order([goal.value for goal in self._goals]):
            if node.quotient:
                self._form(node)
        goals = Goals(self.words)
        for goal in self._goals:
            goals.settle(goal)
        has_outputs = self._outputs or self._output_bits
        outputs = self._outputs if has_outputs else {self._returned: (0, RADIX - 1)}
        if free := goals.unconstrained(outputs, self._goals):
            raise Unproved(f"no goal constrains {free[0].name}, so any value of it would pass")

    def described(self, inputs: Mapping[int, int]) -> Iterator[tuple[str, int]]:
        atoms = self.words.evaluate(inputs)
        return ((value.name, value.at(atoms)) for value in self._inputs)
