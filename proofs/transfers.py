"""The instructions that move words, and those that branch."""

import re
from collections.abc import Callable

from proofs.arithmetic import instruction
from proofs.decoding import listed
from proofs.errors import Unproved
from proofs.memory import Word, public
from proofs.state import State
from proofs.words import RADIX, Halves

CONDITIONS: dict[
    tuple[str, str], Callable[[Callable[[str], int]], object]
] = {  # each with its opposite
    ("eq", "ne"): lambda flag: flag("Z"),
    ("hs", "lo"): lambda flag: flag("C"),
    ("mi", "pl"): lambda flag: flag("N"),
    ("hi", "ls"): lambda flag: flag("C") and not flag("Z"),
    ("ge", "lt"): lambda flag: flag("N") == flag("V"),
    ("gt", "le"): lambda flag: flag("N") == flag("V") and not flag("Z"),
}
BRANCH = re.compile(f"b({'|'.join(name for pair in CONDITIONS for name in pair)})?")


def _address(s: State, operands: list[str]) -> tuple[int, tuple[str, int] | None]:
    """Of [base, offset] in any form. Also what to write back, and where."""
    place = next(k for k, operand in enumerate(operands) if operand.startswith("["))
    base, _, offset = operands[place].strip("[]!").partition(", ")
    start = s.known(base, "an address") & (~3 if base == "pc" else -1)
    address = (start + s.known(offset or "#0", "an address")) % RADIX
    if after := operands[place + 1 :]:
        return address, (base, (address + s.known(after[0], "an address")) % RADIX)
    return address, (base, address) if operands[place].endswith("!") else None


def _move_words(s: State, registers: list[str], address: int, loads: bool) -> None:
    for k, register in enumerate(registers):
        if loads and register == "pc":
            s.exchange(s.memory.load(address + 4 * k, s.sp))
        elif loads:
            s.place(register, s.memory.load(address + 4 * k, s.sp))
        else:
            s.memory.store(address + 4 * k, s.word(register), s.sp, s.pc)


def _transfer(
    s: State, registers: list[str], address: int, loads: bool, back: tuple[str, int] | None
) -> None:
    """SP moves down before a store, and up after a load."""
    is_push = back and back[0] == "sp" and back[1] < s.sp
    if back and is_push:
        s.place("sp", public(back[1]))
    _move_words(s, registers, address, loads)
    if back and not is_push:
        s.place(back[0], public(back[1]))


@instruction(r"v?(ld|st)rd?")
def _single(s: State, name: re.Match[str], operands: list[str]) -> None:
    registers = [operand for operand in operands if not operand.startswith(("[", "#"))]
    address, back = _address(s, operands)
    _transfer(s, listed(", ".join(registers)), address, name[1] == "ld", back)


@instruction(r"ldr(s)?h")
def _load_half(s: State, name: re.Match[str], operands: list[str]) -> None:
    address, back = _address(s, operands)
    half = s.words.half(s.use(s.memory.load(address, s.sp, 2)), bool(address & 2))
    s.write(operands[0], (s.words.signed if name[1] else s.words.unsigned)(half, 16))
    _transfer(s, [], address, True, back)


@instruction(r"strh")
def _store_half(s: State, _: re.Match[str], operands: list[str]) -> None:
    address, back = _address(s, operands)
    old = s.memory.cells.get(address & ~2) or s.unknown()
    new, kept = s.words.half(s.read(operands[0]), False), s.words.half(old.content, not address & 2)
    word = Word(Halves(kept, new) if address & 2 else Halves(new, kept))
    s.memory.store(address, word, s.sp, s.pc, 2)
    _transfer(s, [], address, False, back)


@instruction(r"v?(?:(ld|st)m(?:ia|(db))?|(pop|push))")
def _multiple(s: State, name: re.Match[str], operands: list[str]) -> None:
    base, registers = operands[0] if name[1] else "sp!", listed(operands[-1])
    start, size = s.known(base.rstrip("!"), "an address"), 4 * len(registers)
    end = start - size if name[2] or name[3] == "push" else start + size
    back = (base[:-1], end) if base.endswith("!") else None
    _transfer(s, registers, min(start, end), name[1] == "ld" or name[3] == "pop", back)


@instruction(r"vmov(\.f32)?")
def _move_between_files(s: State, _: re.Match[str], operands: list[str]) -> None:
    registers = [register for operand in operands for register in listed(operand)]
    count = len(registers) // 2
    for register, word in zip(registers, [*map(s.word, registers[count:])], strict=False):
        s.place(register, word)


@instruction(r"nop")
def _nothing(*_: object) -> None:
    pass


def _holds(s: State, condition: str) -> bool:
    def flag(name: str) -> int:
        if name not in s.flags or s.flags[name].is_secret:
            raise Unproved("a branch depends on the data")
        return s.flag(name).constant

    pair = next(pair for pair in CONDITIONS if condition in pair)
    return bool(CONDITIONS[pair](flag)) == (condition == pair[0])


@instruction(BRANCH.pattern)
def _branch(s: State, name: re.Match[str], operands: list[str]) -> None:
    if not name[1] or _holds(s, name[1]):
        s.write("pc", s.read(operands[0]))


@instruction(r"cb(n)?z")
def _branch_on_zero(s: State, name: re.Match[str], operands: list[str]) -> None:
    if bool(s.known(operands[0], "a branch")) == bool(name[1]):
        s.write("pc", s.read(operands[1]))


@instruction(r"bx|blx?")
def _call(s: State, name: re.Match[str], operands: list[str]) -> None:
    back = public(s.next | 1)
    if name[0] == "bl":
        s.write("pc", s.read(operands[0]))
    else:
        s.exchange(s.word(operands[0]))
    if name[0] != "bx":
        s.place("lr", back)
