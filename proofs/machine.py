"""Executes a function with concrete pointers and symbolic data."""

import functools
import re
from collections.abc import Callable, Sequence

from proofs import transfers
from proofs.arithmetic import INSTRUCTIONS, Semantics
from proofs.code import Code
from proofs.decoding import Instruction, decode
from proofs.errors import Unproved
from proofs.forms import Form
from proofs.memory import Word, public
from proofs.state import ALWAYS, CORE, FPU, State
from proofs.words import Words

STACK_TOP, STACK_BYTES, RETURN = 0x2001_0000, 1 << 16, 0x3FFF_FFF0
MOST_INSTRUCTIONS = 200_000
CALLEE_SAVED = [*CORE[4:12], *FPU[16:]]

SETS_FLAGS = re.compile(r"(add|adc|sub|sbc|rsb|mov|mvn|and|bic|orr|orn|eor|lsl|lsr|asr|ror|mul)s")
READS_FLAGS = re.compile(rf"(adc|sbc)s?|it[te]*|bl?x|{transfers.BRANCH.pattern}")
ENDS_FLAGS = re.compile(r"adds|subs|rsbs|cmp|cmn")
LOOK_AHEAD = 400  # instructions


@functools.cache
def _semantics(name: str) -> tuple[Semantics, re.Match[str]]:
    for pattern, semantics in INSTRUCTIONS.items():
        if found := re.fullmatch(pattern, name):
            return semantics, found
    raise Unproved(f"the instruction {name} is not modelled")


class Machine(State):
    def __init__(self, code: Code, words: Words, function: str) -> None:
        super().__init__(code, words)
        self._code, self._executed, self.most_instructions = code, 0, MOST_INSTRUCTIONS
        self.reached: dict[int, tuple[Instruction, str]] = {}  # each with the name that it runs by
        self.start_at(function)

    def start_at(self, function: str) -> None:
        extent = self._code.extent(function)
        self.pc, self._end = extent.start, extent.stop

    def enter(self, arguments: Sequence[Word]) -> None:
        self.sp, self.memory.frame = STACK_TOP, range(STACK_TOP - STACK_BYTES, STACK_TOP)
        self.registers |= dict(zip(CORE[:4], arguments, strict=False)) | {"lr": public(RETURN | 1)}
        self.memory.cells |= {STACK_TOP + 4 * k: word for k, word in enumerate(arguments[4:])}
        self._saved = {name: self.registers[name] for name in CALLEE_SAVED}

    def _fetch(self, address: int) -> Instruction:
        one = decode(self._code.peek(address, 4), address)
        self._code.read(address, one.size)
        return one

    def loop(self) -> list[Instruction]:
        """Up to the one branch of the function that goes back, from its target."""
        lines, address = [], self.pc
        while address < self._end:
            lines.append(self._fetch(address))
            address += lines[-1].size
        branches = (one for one in lines if transfers.BRANCH.fullmatch(one.name))
        if len(back := [one for one in branches if one.target <= one.address]) != 1:
            raise Unproved(f"it has {len(back)} loops, and not one")
        if back[0].target not in {one.address for one in lines}:
            raise Unproved("its loop does not start at one of its instructions", back[0].address)
        return [one for one in lines if back[0].target <= one.address <= back[0].address]

    def _are_flags_used(self, address: int) -> bool:
        """From there on. It is a guess that cannot mislead, as unused flags are forgotten."""
        for _ in range(LOOK_AHEAD):
            try:
                one = decode(self._code.peek(address, 4), address)
            except Unproved:
                return True
            if one.name in ("b", "bl"):
                address = one.target
            elif READS_FLAGS.fullmatch(one.name) or re.search(r"^pc|pc}", one.text):
                return True
            elif ENDS_FLAGS.fullmatch(one.name):
                return False
            else:
                address += one.size
        return True

    def _execute(self, one: Instruction, name: str) -> None:
        self.words.address, self.next, self.touched_secret = self.pc, self.pc + one.size, False
        semantics, found = _semantics(name)
        if one.objection:
            raise Unproved(f"{one.name} {one.text} is unpredictable: {one.objection}")
        semantics(self, found, one.operands)
        self._executed += 1
        if self._executed > self.most_instructions:
            raise Unproved(f"it runs for more than {self.most_instructions} instructions")

    def _guarded(self, guard: Form, body: Callable[[], None]) -> None:
        """Runs code that is executed only if the guard is 1. A register that it moves by a constant
        is known in both cases, and any other that it changes is forgotten."""
        if self.guard is not ALWAYS:
            raise Unproved("one condition on the data inside another is not modelled")
        registers, flags, self.guard = dict(self.registers), dict(self.flags), guard
        body()
        self.guard = ALWAYS
        self.flags = {name: flag for name, flag in self.flags.items() if flags.get(name) is flag}
        for name, word in registers.items():
            if self.registers[name] is not word:
                old, new = word.content, self.registers[name].content
                if isinstance(old, Form) and isinstance(new, Form) and old.terms == new.terms:
                    self.registers[name] = Word(old + guard * (new - old).constant)
                else:
                    self.registers[name] = self.unknown()

    def _if_then(self, it: Instruction) -> None:
        """Inside the block, a short instruction that would set the flags does not."""
        self.pc += it.size
        for letter in it.name[1:]:
            one, holds = self._fetch(self.pc), transfers.condition(self, it.operands[0])
            guard = holds if letter == "t" else ALWAYS - holds
            is_branch = re.fullmatch(r"it.*|cbn?z|bl?x?", one.name) or re.search(
                r"^pc|pc}", one.text
            )
            if is_branch or transfers.BRANCH.fullmatch(one.name) or one.encoding < 0x40:
                raise Unproved(f"{one.name} {one.text} is not modelled inside an IT block")
            name = one.name[:-1] if one.size == 2 and SETS_FLAGS.fullmatch(one.name) else one.name
            if one.objection or guard == ALWAYS:
                self._execute(one, name)
            elif guard.terms:
                self._guarded(guard, functools.partial(self._execute, one, name))
            else:
                _semantics(name)  # one that is undefined may fault even so
            self.pc += one.size

    def step(self) -> None:
        """Flags that nothing uses are not computed, so that a proof does not depend on whether the
        code has a short encoding that sets them."""
        try:
            if self.pc not in self.reached:
                one = self._fetch(self.pc)
                is_quiet = SETS_FLAGS.fullmatch(one.name) and not self._are_flags_used(
                    self.pc + one.size
                )
                self.reached[self.pc] = one, one.name[:-1] if is_quiet else one.name
            one, name = self.reached[self.pc]
            if name.startswith("it"):
                self._if_then(one)
                return
            self._execute(one, name)
            if name != one.name:
                for letter in "NZCV":
                    self.flags.pop(letter, None)
            self.pc = self.next
            if self.skip:
                (guard, end), self.skip = self.skip, None
                if end < self.pc:
                    raise Unproved("a loop depends on the data")
                self._guarded(guard, functools.partial(self.run_to, end))
        except Unproved as unproved:
            raise Unproved(str(unproved), unproved.address or self.pc) from None

    def run_to(self, address: int) -> None:
        while self.pc != address:
            self.step()

    def forget_scratch(self) -> None:
        """So that a loop's first turn cannot use data that a later one would not find."""
        self.flags.clear()
        for name, word in self.registers.items():
            if word.is_secret and word is not self._saved.get(name):
                self.registers[name] = self.unknown()

    def forget_call(self) -> None:
        """So that the next function finds nothing of this one's but what it wrote to a buffer."""
        self.flags.clear()
        self.registers = {name: self.unknown() for name in self.registers}

    def finish(self) -> None:
        self.run_to(RETURN)
        if any(self.memory.listed.values()):
            raise Unproved("it omits an access that the claim lists", self.words.address)
        changed = [name for name, word in self._saved.items() if self.registers[name] is not word]
        if self.sp != STACK_TOP:
            changed.append("sp")
        if changed:
            raise Unproved(f"it does not preserve {', '.join(changed)}", self.words.address)
