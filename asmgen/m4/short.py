"""16-bit encodings. At a fast clock flash delivers bytes, so shorter code is faster code.

A lone one puts what follows off its word boundary, and there the third 32-bit instruction after a
load or store waits for a cycle (the board's rule 9). So they are taken in pairs that avoid that.
"""

import enum
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from asmgen.m4.instructions import INSTRUCTIONS, Flag
from asmgen.m4.syntax import Address, Statement, parse

LOW = frozenset(f"r{k}" for k in range(8))
NEVER_STALL = 3  # as the price of a stall in halfwords, since a pair saves two

# Where the next instruction stands. The states after ACCESSED count the 32-bit ones since then.
ALIGNED, OFF, ACCESSED, STARVING = 0, 1, 2, 4
STATES = range(STARVING + 1)


def advance(state: int, is_short: bool, is_access: bool) -> tuple[int, int]:
    """The state after an instruction, and the cycles for which that waits."""
    if state == ALIGNED and not is_short:
        return ALIGNED, 0
    if state != ALIGNED and is_short:
        return ALIGNED, 0
    if state in (ALIGNED, OFF, STARVING):
        return ACCESSED if is_access else OFF, int(state == STARVING)
    return state + 1, 0


class Flags(enum.Flag):
    NONE = 0
    CARRY = 1
    OTHERS = 2  # N, Z and V
    ALL = 3


@dataclass(frozen=True)
class Form:
    text: str
    low: tuple[str, ...] = ()  # the registers that must be among r0-r7
    spoils: Flags = Flags.NONE  # that the 32-bit form leaves alone
    same: tuple[str, str] | None = None  # the result, and the operand that it must overwrite

    def fits(self) -> bool:
        return LOW.issuperset(self.low) and (not self.same or self.same[0] == self.same[1])


def _is_register(field: object) -> bool:
    return field == "lr" or (isinstance(field, str) and field.lstrip("r%").isdigit())


def _access_forms(name: str, word: str, address: Address) -> Iterator[Form]:
    base, offset, width = address.base, address.offset, INSTRUCTIONS[name].width
    if isinstance(offset, int) and "s" not in name[1:]:
        text = f"{name}.n {word}, [{base}, #{offset}]"
        if base == "sp" and width == 4 and offset in range(0, 1024, 4):
            yield Form(text, (word,))
        elif offset in range(0, 32 * width, width):
            yield Form(text, (word, base))
    elif _is_register(offset):
        yield Form(f"{name}.n {word}, [{base}, {offset}]", (word, base, str(offset)))


def _register_forms(name: str, spoils: Flags, to: str, left: str, right: str) -> Iterator[Form]:
    """`name` is without the s that says to set the flags."""
    orders = [(left, right)] if name in ("sbc", "bic") else [(left, right), (right, left)]
    if name == "add" and spoils:
        yield from (Form(f"add.n {to}, {other}", same=(to, one)) for one, other in orders)
    if name in ("add", "sub"):
        yield Form(f"{name}s.n {to}, {left}, {right}", (to, left, right), spoils)
    elif name in ("adc", "sbc", "and", "orr", "eor", "bic"):
        spoils &= Flags.ALL if name in ("adc", "sbc") else Flags.OTHERS
        for one, other in orders:
            yield Form(f"{name}s.n {to}, {other}", (to, one, other), spoils, (to, one))


def _forms(statement: Statement) -> Iterator[Form]:
    name = statement.mnemonic.removesuffix("w")  # ADDW and MOVW are like ADD and MOV
    if statement.mnemonic not in INSTRUCTIONS:
        return
    spoils = Flags.NONE if name.endswith("s") else Flags.ALL
    match name.removesuffix("s"), *statement.fields:
        case _, str(word), Address(writes_back=False) as address:
            yield from _access_forms(name, word, address)
        case "mov", str(to), int(number) if number in range(256):
            yield Form(f"movs.n {to}, #{number}", (to,), spoils & Flags.OTHERS)
        case "mov", str(to), source if spoils and (_is_register(source) or source == "sp"):
            yield Form(f"mov.n {to}, {source}")
        case "mvn", str(to), str(source) if _is_register(source):
            yield Form(f"mvns.n {to}, {source}", (to, source), spoils & Flags.OTHERS)
        case "rev" | "uxtb" | "uxth" | "sxtb" | "sxth" | "cmp", str(to), str(source):
            yield Form(f"{name}.n {to}, {source}", (to, source))
        case "add", str(to), "sp", int(number) if spoils and number in range(0, 1024, 4):
            yield Form(f"add.n {to}, sp, #{number}", (to,))
        case "add" | "sub" as plain, str(to), str(source), int(number) if number in range(256):
            same = (to, source) if number > 7 else None
            yield Form(f"{plain}s.n {to}, {source}, #{number}", (to, source), spoils, same)
        case "lsl" | "lsr" | "asr" as plain, str(to), str(source), int(by) if by in range(1, 32):
            yield Form(f"{plain}s.n {to}, {source}, #{by}", (to, source), spoils)
        case str(plain), *fields if len(fields) == 3 and all(map(_is_register, fields)):
            yield from _register_forms(plain, spoils, *map(str, fields))


def _is_long(statement: Statement) -> bool:
    """Whether it is sure to take 32 bits, and is not conditional."""
    if row := INSTRUCTIONS.get(statement.mnemonic):
        return statement.suffix == ".w" or not (statement.suffix or row.suffix)
    return statement.mnemonic in ("fetch", "keep")


def is_access(statement: Statement) -> bool:
    """A spare word counts, since it may be on the stack."""
    return statement.is_access or statement.mnemonic in ("fetch", "keep", "vmov")


def forms(statements: Sequence[Statement]) -> list[list[Form]]:
    """Each one's short forms that spoil no flag which is read later. None is read after the end."""
    found, live = [], Flags.NONE
    for statement in reversed(statements):
        found.append([form for form in _forms(statement) if not form.spoils & live])
        name = statement.mnemonic
        if name in ("adds", "adcs", "subs", "sbcs", "rsbs", "cmp", "cmn"):
            live = Flags.NONE
        if name not in INSTRUCTIONS and not _is_long(statement):  # such as a branch
            live = Flags.ALL
        elif Flag.CARRY in statement.reads:
            live |= Flags.CARRY
    return found[::-1]


Choices = tuple[int, "Choices"] | None  # the lines that are short, last first


def shortened(lines: Sequence[str], stall_price: int = NEVER_STALL) -> list[str]:
    """The same code in the fewest bytes, where a stall counts as so many halfwords. Labels, and
    lines whose size it does not choose, stay on or off their word boundaries."""
    code = {k: line for k, line in enumerate(lines) if not line.startswith(("@", ".cfi"))}
    unknown = Statement("", "", ())
    statements = [parse(line)[0] if len(parse(line)) == 1 else unknown for line in code.values()]
    texts: dict[int, str] = {}
    best: dict[int, tuple[int, Choices]] = {ALIGNED: (0, None)}
    for k, statement, possible in zip(code, statements, forms(statements), strict=True):
        if not _is_long(statement):
            best = {ALIGNED: best[ALIGNED]}
            continue
        texts[k] = next((form.text for form in possible if form.fits()), "")
        before, best = best, {}
        for state, (cost, choices) in before.items():
            for is_short in [False, True] if texts[k] else [False]:
                after, stalls = advance(state, is_short, is_access(statement))
                total = cost + stall_price * stalls - is_short
                if after not in best or total < best[after][0]:
                    best[after] = total, (k, choices) if is_short else choices
    result, choices = list(lines), best[ALIGNED][1]
    while choices:
        k, choices = choices
        result[k] = texts[k]
    return result
