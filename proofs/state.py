"""The registers and flags of a run, and what each instruction has touched."""

from proofs.code import Code
from proofs.errors import Unproved
from proofs.forms import Form
from proofs.memory import Memory, Word, public
from proofs.words import RADIX, Content, Words

CORE = [*(f"r{k}" for k in range(13)), "lr"]
FPU = [f"s{k}" for k in range(32)]
ALWAYS = Form(1)


class State:
    """A flag is a bit under its letter, and GE has four. One that is absent is not modelled."""

    def __init__(self, code: Code, words: Words) -> None:
        self.words, self.memory = words, Memory(code)
        self.registers = {name: self.unknown() for name in (*CORE, *FPU)}
        self.flags: dict[str, Word] = {}
        self.pc = self.next = self.sp = 0
        self.touched_secret = False  # by the instruction that is executing
        # The comparisons of data on which it may branch: each with its value, or else with itself.
        self.public_conditions: dict[Form, Form] = {}
        self.guard = ALWAYS  # 1 if the present instruction is executed
        self.skip: tuple[Form, int] | None = None  # the guard of the code from here to an address

    def unknown(self) -> Word:
        return Word(self.words.new(0, RADIX - 1)[0])

    def word(self, register: str) -> Word:
        if register in ("sp", "pc"):
            return public(self.sp if register == "sp" else self.pc + 4)
        if register not in self.registers:
            raise Unproved(f"the operand {register} is not modelled")
        return self.registers[register]

    def use(self, word: Word) -> Content:
        self.touched_secret |= word.is_secret
        return word.content

    def read(self, operand: str) -> Content:
        """An immediate, or a register with any shift."""
        if operand.startswith("#"):
            return Form(int(operand[1:], 0))
        register, _, shift = operand.partition(", ")
        content = self.use(self.word(register))
        if shift == "rrx":
            raise Unproved("rrx is not modelled")
        return self.words.shifted(content, shift[:3], int(shift[5:], 0)) if shift else content

    def known(self, operand: str, purpose: str) -> int:
        """A value that must not depend on the data."""
        before, self.touched_secret = self.touched_secret, False
        form = self.words.unsigned(self.read(operand))
        if self.touched_secret or form.terms:
            raise Unproved(f"{purpose} depends on the data")
        self.touched_secret = before
        return form.constant

    def flag(self, name: str) -> Form:
        if name not in self.flags:
            raise Unproved(f"it uses the flag {name}, whose value is not modelled here")
        return self.words.form(self.use(self.flags[name]))

    def made(self, content: Content) -> Word:
        return Word(content, self.touched_secret, self.pc)

    def write(self, register: str, content: Content) -> None:
        self.place(register, self.made(content))

    def exchange(self, target: Word) -> None:
        """A branch that takes the instruction set from bit 0. A Cortex-M has only Thumb."""
        self.place("pc", target)
        if not self.words.unsigned(target.content).constant & 1:
            raise Unproved("it branches to an address without the Thumb bit, which faults")

    def place(self, register: str, word: Word) -> None:
        if register not in ("sp", "pc"):
            self.word(register)
            self.registers[register] = word
            return
        form = self.words.unsigned(word.content)
        if word.is_secret or form.terms or self.guard is not ALWAYS:
            raise Unproved(f"{'a branch' if register == 'pc' else 'SP'} depends on the data")
        number = form.constant
        if register == "pc":
            self.next = number & ~1
        elif number % 4 or not self.memory.frame.start <= number <= self.memory.frame.stop:
            raise Unproved("SP leaves the function's frame")
        else:
            self.memory.release(range(self.sp, number, 4))
            self.sp = number
