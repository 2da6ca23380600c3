"""The instructions that move words, and those that branch."""

import re
from collections.abc import Callable

from proofs.arithmetic import instruction
from proofs.decoding import listed
from proofs.errors import Unproved
from proofs.forms import Form
from proofs.memory import REGION, Word, public
from proofs.state import ALWAYS, State
from proofs.words import RADIX, Bits, Content, Halves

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
WriteBack = tuple[str, Word] | None


def _moved(s: State, pointer: Word, by: Content) -> Word:
    total = s.words.form(pointer.content) + s.words.form(by)
    return Word(Form(total.constant % RADIX, total.terms), pointer.is_secret or s.touched_secret)


def _address(s: State, operands: list[str]) -> tuple[Word, WriteBack]:
    """Of [base, offset] in any form. Also what to write back, and where."""
    place = next(k for k, operand in enumerate(operands) if operand.startswith("["))
    base, _, offset = operands[place].strip("[]!").partition(", ")
    start = public(s.pc + 4 & ~3) if base == "pc" else s.word(base)
    address = _moved(s, start, s.read(offset or "#0"))
    if after := operands[place + 1 :]:
        return address, (base, _moved(s, address, s.read(after[0])))
    return address, (base, address) if operands[place].endswith("!") else None


def _with_part(s: State, address: int, part: Word, size: int) -> Word:
    """What a word holds once so many of its bytes are stored."""
    w, old = s.words, s.memory.cells.get(address & ~3) or public(0)
    if size == 2 and not isinstance(part.content, Bits):
        new, kept = w.half(part.content, False), w.half(old.content, not address & 2)
        return Word(Halves(kept, new) if address & 2 else Halves(new, kept))
    both = w.insert(old.content, part.content, 8 * (address % 4), 8 * size)
    return Word(both, old.is_secret or part.is_secret)


def _access(
    s: State, pointer: Word, size: int, stored: Word | None, may_be_unaligned: bool
) -> tuple[Word, int]:
    """Gives the word in which the bytes lie, and the first of them there."""
    form = s.words.form(pointer.content)
    if form.constant // REGION in s.memory.listed:
        access = s.memory.next_listed(s.guard, form, size, stored is None)
        access.word = word = stored or access.word
        assert word
        return word, 0
    if pointer.is_secret:
        raise Unproved("an address depends on the data")
    address = s.memory.cell_address(form, may_be_unaligned)
    if stored is None:
        return s.memory.load(address, s.sp, size), address % 4
    if s.guard is not ALWAYS:
        raise Unproved("a store depends on the data, and the claim does not list it")
    word = stored if size == 4 else _with_part(s, address, stored, size)
    s.memory.store(address, word, s.sp, s.pc, size)
    return word, address % 4


def _transfer(
    s: State,
    registers: list[str],
    start: Word,
    loads: bool,
    back: WriteBack,
    is_plain: bool = False,
) -> None:
    """SP moves down before a store, and up after a load. Only a plain one may be unaligned."""
    if back and back[0] == "sp" and s.words.form(back[1].content).constant < s.sp:
        s.place(*back)
    for k, register in enumerate(registers):
        pointer = _moved(s, start, Form(4 * k)) if k else start
        stored = None if loads else s.word(register)
        word, _ = _access(s, pointer, 4, stored, is_plain and register != "pc")
        if loads and register == "pc":
            s.exchange(word)
        elif loads:
            s.place(register, word)
    if back:
        s.place(*back)


@instruction(r"v?(ld|st)rd?")
def _single(s: State, name: re.Match[str], operands: list[str]) -> None:
    registers = [operand for operand in operands if not operand.startswith(("[", "#"))]
    address, back = _address(s, operands)
    is_plain = name[0] in ("ldr", "str")
    _transfer(s, listed(", ".join(registers)), address, name[1] == "ld", back, is_plain)


@instruction(r"(?:ldr(s)?|(str))([bh])")
def _part(s: State, name: re.Match[str], operands: list[str]) -> None:
    w, (address, back), size = s.words, _address(s, operands), 1 if name[3] == "b" else 2
    if back and back[0] == "sp":
        raise Unproved("SP moves with a byte or a halfword, which is not modelled")
    word, first = _access(s, address, size, s.word(operands[0]) if name[2] else None, True)
    if not name[2]:
        content = s.use(word)
        if size == 2 and not isinstance(content, Bits):
            content = (w.signed if name[1] else w.unsigned)(w.half(content, bool(first)), 16)
        else:
            content = w.extract(content, 8 * first, 8 * size, bool(name[1]))
        s.write(operands[0], content)
    if back:
        s.place(*back)


@instruction(r"v?(?:(ld|st)m(?:ia|(db))?|(pop|push))")
def _multiple(s: State, name: re.Match[str], operands: list[str]) -> None:
    base, registers = operands[0] if name[1] else "sp!", listed(operands[-1])
    pointer, size = s.word(base.rstrip("!")), 4 * len(registers)
    descends = name[2] or name[3] == "push"
    end = _moved(s, pointer, Form(-size if descends else size))
    back = (base[:-1], end) if base.endswith("!") else None
    _transfer(s, registers, end if descends else pointer, name[1] == "ld" or name[3] == "pop", back)


@instruction(r"vmov(\.f32)?")
def _move_between_files(s: State, _: re.Match[str], operands: list[str]) -> None:
    registers = [register for operand in operands for register in listed(operand)]
    count = len(registers) // 2
    for register, word in zip(registers, [*map(s.word, registers[count:])], strict=False):
        s.place(register, word)


@instruction(r"nop")
def _nothing(*_: object) -> None:
    pass


def condition(s: State, name: str) -> Form:
    """1 if it holds. It is a constant, unless the claim says that this comparison is public."""

    def flag(letter: str) -> int:
        if letter not in s.flags or s.flags[letter].is_secret or s.flag(letter).terms:
            raise Unproved("a branch depends on the data")
        return s.flag(letter).constant

    if not (pair := next((pair for pair in CONDITIONS if name in pair), None)):
        raise Unproved(f"the condition {name} is not modelled")
    carry = s.flags.get("C") if pair[0] == "hs" else None
    holds = s.public_conditions.get(s.words.form(carry.content)) if carry else None
    holds = holds or Form(int(bool(CONDITIONS[pair](flag))))
    return holds if name == pair[0] else ALWAYS - holds


@instruction(BRANCH.pattern)
def _branch(s: State, name: re.Match[str], operands: list[str]) -> None:
    taken = condition(s, name[1]) if name[1] else ALWAYS
    if taken.terms:
        s.skip = ALWAYS - taken, s.known(operands[0], "a branch")
    elif taken.constant:
        s.place("pc", public(s.known(operands[0], "a branch")))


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
