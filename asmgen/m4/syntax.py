"""Reads lines of assembly, so that nothing else has to look at their text."""

import functools
import re
from contextlib import suppress
from dataclasses import dataclass

from asmgen.m4.instructions import INSTRUCTIONS, MASK, Flag, Instruction, is_repeated_byte

CONDITIONS = "eq ne cs hs cc lo mi pl vs vc hi ls ge lt gt le al"
OTHER_NAMES = {"sb": "r9", "sl": "r10", "fp": "r11", "ip": "r12", "r13": "sp", "r14": "lr"}
# Outside the table, only these change the carry or GE.
OTHER_WRITERS = {"negs": Flag.CARRY, "vmrs": Flag.CARRY, "msr": Flag.CARRY | Flag.GE}
TRANSFERS = ("ld", "st", "vld", "vst")


@dataclass(frozen=True)
class Shift:
    register: str
    kind: str
    by: int


@dataclass(frozen=True)
class Address:
    base: str
    offset: int | str | Shift | None  # None if there is none in the text
    writes_back: bool = False


# A tuple is a list of registers. A string is a register, or something that is not read further.
Field = int | str | Shift | Address | tuple[str, ...]


@dataclass(frozen=True)
class Statement:
    mnemonic: str
    suffix: str
    fields: tuple[Field, ...]

    @functools.cached_property
    def instruction(self) -> Instruction | None:
        """Its row of the table, whatever its condition."""
        name = self.mnemonic
        if name not in INSTRUCTIONS and name[-2:] in CONDITIONS.split():
            name = name[:-2]
        return INSTRUCTIONS.get(name)

    @property
    def address(self) -> Address | None:
        return next((field for field in self.fields if isinstance(field, Address)), None)

    @property
    def is_access(self) -> bool:
        return self.mnemonic.startswith(TRANSFERS)

    @property
    def reads(self) -> Flag:
        through_carry = Flag.CARRY if "rrx" in self.fields else Flag.NONE
        return through_carry | (self.instruction.reads if self.instruction else Flag.NONE)

    @property
    def writes(self) -> Flag:
        if not self.instruction:
            return OTHER_WRITERS.get(self.mnemonic, Flag.NONE)
        if self.instruction.shifter_carry:
            match self.fields[-1]:
                case int(word) if is_repeated_byte(word & MASK):
                    return Flag.NONE
                case Shift(by=0):
                    return Flag.NONE
                case str(name) if re.fullmatch(r"[%r]\d+|lr", name):
                    return Flag.NONE
        return self.instruction.writes

    @property
    def registers(self) -> set[str]:
        """All that it names."""
        return {name for field in self.fields for name in registers_in(field)}


def registers_in(field: Field | None) -> list[str]:
    match field:
        case Address(base, offset):
            return [base, *registers_in(offset)]
        case Shift(register):
            return [register]
        case tuple():
            return [name for item in field for name in registers_in(item)]
        case str() if double := re.fullmatch(r"d(\d+)", field):
            return [f"s{2 * int(double[1]) + half}" for half in range(2)]
        case str():
            return re.findall(r"%\d+|\b(?:[rs]\d+|lr|sp)\b", field)
    return []


def _field(text: str) -> Field:
    if text.startswith("["):
        base, *offset = _fields(text.strip("[]!"))
        known = offset[0] if offset and isinstance(offset[0], int | str | Shift) else None
        return Address(str(base), known, text.endswith("!"))
    if text.startswith("{"):
        names: list[str] = []
        for item in text.strip("{}").replace(" ", "").split(","):
            if span := re.fullmatch(r"([rsd])(\d+)-\1(\d+)", item):
                names += [f"{span[1]}{k}" for k in range(int(span[2]), int(span[3]) + 1)]
            else:
                names.append(str(_field(item)))
        return tuple(names)
    with suppress(ValueError):
        return int(text.removeprefix("#"), 0)
    name = text if text.startswith("#") else text.lower()  # a label keeps its case
    return OTHER_NAMES.get(name, name)


def shift_of(text: str) -> tuple[str, int] | None:
    """Reads "lsl #3"."""
    shift = re.fullmatch(r"(lsl|lsr|asr|ror) *#?(\d+)", text.lower())
    return (shift[1], int(shift[2])) if shift else None


def _fields(text: str) -> tuple[Field, ...]:
    fields: list[Field] = []
    for item in map(str.strip, re.findall(r"\[[^]]*]!?|\{[^}]*}|[^,\s][^,]*", text)):
        last = fields[-1] if fields else None
        if isinstance(last, Address):  # what follows is added to the base afterwards
            fields[-1] = Address(last.base, last.offset, writes_back=True)
        elif isinstance(last, str) and (shift := shift_of(item)):
            fields[-1] = Shift(last, *shift)
        else:
            fields.append(_field(item))
    return tuple(fields)


@functools.cache
def parse(text: str) -> tuple[Statement, ...]:
    """The statements in some lines, without their labels and comments."""
    parts = (part for line in text.splitlines() for part in line.partition("@")[0].split(";"))
    found = (re.fullmatch(r"\s*(?:[\w.]+:\s*)*(\.?\w+)(\.\S+)?(\s.*)?", part) for part in parts)
    return tuple(Statement(m[1].lower(), m[2] or "", _fields(m[3] or "")) for m in found if m)
