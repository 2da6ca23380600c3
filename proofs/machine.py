"""Executes a function with concrete pointers and symbolic data."""

import functools
import re
from collections.abc import Sequence

from mupq.build.image import Image
from proofs import transfers
from proofs.arithmetic import INSTRUCTIONS, Semantics
from proofs.decoding import Instruction, decode
from proofs.errors import Unproved
from proofs.memory import Word, public
from proofs.state import CORE, FPU, State
from proofs.words import Words

STACK_TOP, STACK_BYTES, RETURN = 0x2001_0000, 1 << 16, 0x3FFF_FFF0
MOST_INSTRUCTIONS = 200_000
CALLEE_SAVED = [*CORE[4:12], *FPU[16:]]


@functools.cache
def _semantics(name: str) -> tuple[Semantics, re.Match[str]]:
    for pattern, semantics in INSTRUCTIONS.items():
        if found := re.fullmatch(pattern, name):
            return semantics, found
    raise Unproved(f"the instruction {name} is not modelled")


class Machine(State):
    def __init__(self, image: Image, words: Words, function: str) -> None:
        super().__init__(image, words)
        self._image, self._executed = image, 0
        self.start_at(function)

    def start_at(self, function: str) -> None:
        symbol = self._image.symbols.get(function)
        if not (symbol and (code := self._image.function_at(symbol.address))):
            raise Unproved("there is no function of that name")
        self.pc, self._end = symbol.address, code.address + code.size

    def enter(self, arguments: Sequence[Word]) -> None:
        self.sp, self.memory.frame = STACK_TOP, range(STACK_TOP - STACK_BYTES, STACK_TOP)
        self.registers |= dict(zip(CORE[:4], arguments, strict=False)) | {"lr": public(RETURN | 1)}
        self.memory.cells |= {STACK_TOP + 4 * k: word for k, word in enumerate(arguments[4:])}
        self._saved = {name: self.registers[name] for name in CALLEE_SAVED}

    def _fetch(self, address: int) -> Instruction:
        at = address - self.memory.flash_start
        return decode(self.memory.flash[at : at + 4] if at >= 0 else b"", address)

    def loop(self) -> Instruction:
        """The one branch of the function that goes back."""
        found, address = [], self.pc
        while address < self._end:
            address += (one := self._fetch(address)).size
            if transfers.BRANCH.fullmatch(one.name) and one.target <= one.address:
                found.append(one)
        if len(found) != 1:
            raise Unproved(f"it has {len(found)} loops, and not one")
        return found[0]

    def step(self) -> None:
        try:
            one = self._fetch(self.pc)
            self.words.address, self.next, self.touched_secret = self.pc, self.pc + one.size, False
            semantics, name = _semantics(one.name)
            if one.objection:
                raise Unproved(f"{one.name} {one.text} is unpredictable: {one.objection}")
            semantics(self, name, one.operands)
            self._executed += 1
            if self._executed > MOST_INSTRUCTIONS:
                raise Unproved(f"it runs for more than {MOST_INSTRUCTIONS} instructions")
        except Unproved as unproved:
            raise Unproved(str(unproved), self.pc) from None
        self.pc = self.next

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
        changed = [name for name, word in self._saved.items() if self.registers[name] is not word]
        if self.sp != STACK_TOP:
            changed.append("sp")
        if changed:
            raise Unproved(f"it does not preserve {', '.join(changed)}", self.words.address)
