"""The instructions that a block can hold: their operands, flags, access width, cost and meaning.

Division is left out, because its time depends on its operands. Of the flags, only the carry and
GE are followed: straight-line code has no use for the others.
"""

import enum
import operator
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product

MASK = 0xFFFFFFFF


class Unit(enum.IntEnum):
    """The queues that the scheduler interleaves. Each keeps its own order."""

    ALU = 0
    LOAD = 1
    STORE = 2
    MOVE_IN = 3  # a constant, or a word from the FPU
    MOVE_OUT = 4  # a word to the FPU


class Flag(enum.Flag):
    NONE = 0
    CARRY = 1
    GE = 2  # four flags, one for each byte


def is_repeated_byte(word: int) -> bool:
    low, second = word & 0xFF, word >> 8 & 0xFF
    return word in (low, low * 0x00010001, second * 0x01000100, low * 0x01010101)


def is_immediate(word: int) -> bool:
    """Whether a data-processing instruction can hold this constant."""
    return is_repeated_byte(word) or (word // (word & -word)).bit_length() <= 8


class _Immediates:
    def __contains__(self, word: object) -> bool:
        return isinstance(word, int) and is_immediate(word & MASK)


@dataclass(frozen=True)
class Form:
    """What one operand may be."""

    register: bool = True
    shifts: Mapping[str, range] = field(default_factory=dict)  # that the register may have
    numbers: Container[int] = ()  # that the instruction can hold
    any_word: bool = True  # another number is fetched into a register


def _number(numbers: range) -> Form:
    return Form(register=False, numbers=numbers, any_word=False)


SHIFTS = {"lsl": range(32), "lsr": range(33), "asr": range(33), "ror": range(32)}
REGISTER = Form()
FLEXIBLE = Form(shifts=SHIFTS, numbers=_Immediates())
ROTATED = Form(shifts={"ror": range(0, 32, 8)})
OFFSET = Form(shifts={"lsl": range(4)}, numbers=range(-255, 4096), any_word=False)
ONE, TWO, THREE = ((REGISTER,) * count for count in (1, 2, 3))

Meaning = Callable[..., int | tuple[int, ...]]


@dataclass(frozen=True)
class Instruction:
    """It is written as its results, then those of its operands that they do not overwrite. An
    access ends in two operands that are written as an address: a pointer and an offset.

    `meaning` takes the operands as unsigned words, already shifted, and then the flag that it
    reads. It returns the results, of which the low 32 bits count, and then the flag that it
    writes. A load's takes the number in memory, and a store's returns it."""

    mnemonic: str
    operands: tuple[Form, ...]
    meaning: Meaning
    results: int = 1
    tied: int = 0  # the first operands, which the results overwrite
    reads: Flag = Flag.NONE
    writes: Flag = Flag.NONE
    shifter_carry: bool = False  # the carry is the last operand's, if that is shifted or rotated
    unit: Unit = Unit.ALU
    width: int = 0  # bytes of memory
    cycles: int = 1  # without the stalls that schedule.py counts
    suffix: str = ""  # ".w" where the assembler could otherwise choose 16 bits


def signed(word: int, bits: int = 32) -> int:
    word &= (1 << bits) - 1
    return word - (word >> bits - 1 << bits)


def _unsigned(word: int, bits: int = 32) -> int:
    return word & (1 << bits) - 1


def shifted(kind: str, word: int, by: int) -> tuple[int, int]:
    """The word, and the last bit that left it."""
    if kind == "lsl":
        return word << by & MASK, word << by >> 32 & 1
    if kind == "ror":
        word = (word | word << 32) >> by % 32 & MASK
        return word, word >> 31
    word = signed(word) if kind == "asr" else word
    return word >> by & MASK, word << 1 >> by & 1


def _clamped(x: int, bits: int, is_signed: bool = True) -> int:
    low = -(1 << bits - 1) if is_signed else 0
    return min(max(x, low), low + (1 << bits) - 1)


def _lanes(word: int, bits: int, is_signed: bool) -> list[int]:
    return [(signed if is_signed else _unsigned)(word >> at, bits) for at in range(0, 32, bits)]


def _packed(lanes: list[int]) -> int:
    bits = 32 // len(lanes)
    return sum(_unsigned(lane, bits) << bits * k for k, lane in enumerate(lanes))


def _split(number: int) -> tuple[int, int]:
    return number & MASK, number >> 32


def _additions() -> Iterator[Instruction]:
    """A subtraction adds the complement, so its carry is set when nothing is borrowed."""
    sums: dict[str, Callable[..., int]] = {
        "add": lambda x, y: x + y,
        "sub": lambda x, y: x + (y ^ MASK) + 1,
        "rsb": lambda x, y: y + (x ^ MASK) + 1,
        "adc": lambda x, y, carry: x + y + carry,
        "sbc": lambda x, y, carry: x + (y ^ MASK) + carry,
    }

    def with_carry(total: Callable[..., int], *operands: int) -> tuple[int, int]:
        return _split(total(*operands))

    for name, total in sums.items():
        reads = Flag.CARRY if name in ("adc", "sbc") else Flag.NONE
        yield (plain := Instruction(name, (REGISTER, FLEXIBLE), total, reads=reads, suffix=".w"))
        meaning = partial(with_carry, total)
        yield replace(plain, mnemonic=f"{name}s", meaning=meaning, writes=Flag.CARRY)
    compare = partial(Instruction, results=0, writes=Flag.CARRY, suffix=".w")
    yield compare("cmp", (REGISTER, FLEXIBLE), lambda x, y: int(x >= y))
    yield compare("cmn", (REGISTER, FLEXIBLE), lambda x, y: x + y >> 32)
    yield Instruction("addw", (REGISTER, _number(range(4096))), operator.add)
    yield Instruction("subw", (REGISTER, _number(range(4096))), operator.sub)


def _logic() -> Iterator[Instruction]:
    two, one = (REGISTER, FLEXIBLE), (FLEXIBLE,)
    for plain in (
        Instruction("and", two, operator.and_, suffix=".w"),
        Instruction("orr", two, operator.or_, suffix=".w"),
        Instruction("eor", two, operator.xor, suffix=".w"),
        Instruction("bic", two, lambda x, y: x & ~y, suffix=".w"),
        Instruction("orn", two, lambda x, y: x | ~y, suffix=".w"),
        Instruction("mov", (replace(FLEXIBLE, shifts={}),), lambda x: x, suffix=".w"),
        Instruction("mvn", one, operator.invert, suffix=".w"),
    ):
        yield plain
        yield replace(plain, mnemonic=f"{plain.mnemonic}s", writes=Flag.CARRY, shifter_carry=True)
    for name in ("tst", "teq"):
        yield Instruction(
            name, two, lambda x, y: (), 0, writes=Flag.CARRY, shifter_carry=True, suffix=".w"
        )
    halfword = _number(range(1 << 16))
    yield Instruction("movw", (halfword,), lambda x: x)
    yield Instruction("movt", (REGISTER, halfword), lambda x, y: x & 0xFFFF | y << 16, tied=1)
    yield Instruction("vmov", ONE, lambda x: x, unit=Unit.MOVE_IN)


def _shifts() -> Iterator[Instruction]:
    def by_low_byte(kind: str, x: int, by: int) -> int:
        return shifted(kind, x, by & 0xFF)[0]

    for kind, amounts in SHIFTS.items():
        forms = REGISTER, Form(numbers=amounts, any_word=False)
        yield Instruction(kind, forms, partial(by_low_byte, kind), suffix=".w")
        forms = REGISTER, _number(amounts[1:])  # a shift by zero would keep the old carry
        yield Instruction(f"{kind}s", forms, partial(shifted, kind), writes=Flag.CARRY, suffix=".w")
    through_carry = partial(Instruction, operands=ONE, reads=Flag.CARRY)
    yield through_carry("rrx", meaning=lambda x, c: x >> 1 | c << 31)
    yield through_carry("rrxs", meaning=lambda x, c: (x >> 1 | c << 31, x & 1), writes=Flag.CARRY)


def _bit_fields() -> Iterator[Instruction]:
    def insert(x: int, y: int, at: int, bits: int) -> int:
        return x ^ _unsigned(x >> at ^ y, bits) << at

    def swap_bytes(x: int) -> int:
        return x >> 8 & 0x00FF00FF | x << 8 & 0xFF00FF00

    where = _number(range(32)), _number(range(1, 33))
    yield Instruction("ubfx", (REGISTER, *where), lambda x, at, bits: _unsigned(x >> at, bits))
    yield Instruction("sbfx", (REGISTER, *where), lambda x, at, bits: signed(x >> at, bits))
    yield Instruction("bfi", (*TWO, *where), insert, tied=1)
    yield Instruction("bfc", (REGISTER, *where), lambda x, at, n: insert(x, 0, at, n), tied=1)
    yield Instruction("clz", ONE, lambda x: 32 - x.bit_length())
    yield Instruction("rbit", ONE, lambda x: int(f"{x:032b}"[::-1], 2))
    yield Instruction("rev", ONE, lambda x: _packed(_lanes(x, 8, False)[::-1]), suffix=".w")
    yield Instruction("rev16", ONE, swap_bytes, suffix=".w")
    yield Instruction("revsh", ONE, lambda x: signed(swap_bytes(x), 16), suffix=".w")
    left, right = (Form(shifts={kind: SHIFTS[kind]}) for kind in ("lsl", "asr"))
    yield Instruction("pkhbt", (REGISTER, left), lambda x, y: _packed([x, y >> 16]))
    yield Instruction("pkhtb", (REGISTER, right), lambda x, y: _packed([y, x >> 16]))


def _extensions() -> Iterator[Instruction]:
    def add(extend: Callable[[int, int], int], size: str, x: int, y: int) -> int:
        if size == "b16":
            return _packed([(x >> at) + extend(y >> at, 8) for at in (0, 16)])
        return x + extend(y, 8 if size == "b" else 16)

    for (sign, extend), size in product((("s", signed), ("u", _unsigned)), ("b", "h", "b16")):
        meaning, suffix = partial(add, extend, size), "" if size == "b16" else ".w"
        yield Instruction(f"{sign}xta{size}", (REGISTER, ROTATED), meaning)
        yield Instruction(f"{sign}xt{size}", (ROTATED,), partial(meaning, 0), suffix=suffix)


def _saturations() -> Iterator[Instruction]:
    def saturate(lane: int, is_signed: bool, bits: int, x: int) -> int:
        return _packed([_clamped(part, bits, is_signed) for part in _lanes(x, lane, True)])

    source = Form(shifts={"lsl": range(32), "asr": range(32)})
    yield Instruction("ssat", (_number(range(1, 33)), source), partial(saturate, 32, True))
    yield Instruction("usat", (_number(range(32)), source), partial(saturate, 32, False))
    yield Instruction("ssat16", (_number(range(1, 17)), REGISTER), partial(saturate, 16, True))
    yield Instruction("usat16", (_number(range(16)), REGISTER), partial(saturate, 16, False))
    yield Instruction("qadd", TWO, lambda x, y: _clamped(signed(x) + signed(y), 32))
    yield Instruction("qsub", TWO, lambda x, y: _clamped(signed(x) - signed(y), 32))


# The sign that each lane of the second operand gets, from the bottom up. "x" exchanges its halves.
_LANE_SIGNS = {
    "add8": (1, 1, 1, 1),
    "sub8": (-1, -1, -1, -1),
    "add16": (1, 1),
    "sub16": (-1, -1),
    "asx": (-1, 1),
    "sax": (1, -1),
}


def _lanewise(prefix: str, name: str, x: int, y: int) -> int | tuple[int, int]:
    """With "q" in the prefix the lanes saturate, with "h" they are halved, and else they wrap."""
    signs, is_signed = _LANE_SIGNS[name], "u" not in prefix
    bits = 32 // len(signs)
    xs, ys = _lanes(x, bits, is_signed), _lanes(y, bits, is_signed)
    if "x" in name:
        ys.reverse()
    lanes = [a + sign * b for a, sign, b in zip(xs, signs, ys, strict=True)]
    if "q" in prefix:
        return _packed([_clamped(lane, bits, is_signed) for lane in lanes])
    if "h" in prefix:
        return _packed([lane >> 1 for lane in lanes])
    # GE is the carry of an unsigned addition, and else says that the lane is not negative.
    least = [1 << bits if sign > 0 and not is_signed else 0 for sign in signs]
    lane_of_byte = [8 * byte // bits for byte in range(4)]
    return _packed(lanes), sum((lanes[k] >= least[k]) << n for n, k in enumerate(lane_of_byte))


def _packed_arithmetic() -> Iterator[Instruction]:
    def select(x: int, y: int, ge: int) -> int:
        return _packed([(x if ge >> k & 1 else y) >> 8 * k for k in range(4)])

    def distance(x: int, y: int, addend: int = 0) -> int:
        pairs = zip(_lanes(x, 8, False), _lanes(y, 8, False), strict=True)
        return addend + sum(abs(a - b) for a, b in pairs)

    for prefix, name in product(("s", "u", "q", "uq", "sh", "uh"), _LANE_SIGNS):
        writes = Flag.GE if prefix in ("s", "u") else Flag.NONE
        yield Instruction(prefix + name, TWO, partial(_lanewise, prefix, name), writes=writes)
    yield Instruction("sel", TWO, select, reads=Flag.GE)
    yield Instruction("usad8", TWO, distance)
    yield Instruction("usada8", THREE, distance)


def _multiplications() -> Iterator[Instruction]:
    Product = Callable[[int, int], int]

    def whole(x: int, y: int) -> int:
        return signed(x) * signed(y)

    def halves(of_x: str, of_y: str, x: int, y: int) -> int:
        return signed(x >> 16 if of_x == "t" else x, 16) * signed(y >> 16 if of_y == "t" else y, 16)

    def by_half(of_y: str, x: int, y: int) -> int:
        return signed(x) * signed(y >> 16 if of_y == "t" else y, 16) >> 16

    def dual(sign: int, exchange: str, x: int, y: int) -> int:
        first, second = "tb" if exchange else "bt"
        return halves("b", first, x, y) + sign * halves("t", second, x, y)

    def top(sign: int, rounds: str, x: int, y: int) -> int:
        return sign * whole(x, y) + (1 << 31 if rounds else 0) >> 32

    def accumulating(name: str, term: Product) -> Instruction:
        return Instruction(name, THREE, lambda x, y, addend: term(x, y) + addend)

    def accumulating_long(name: str, term: Product) -> Instruction:
        def meaning(low: int, high: int, x: int, y: int) -> tuple[int, int]:
            return _split(low + (high << 32) + term(x, y))

        return Instruction(name, TWO + TWO, meaning, results=2, tied=2)

    yield Instruction("mul", TWO, operator.mul)
    yield accumulating("mla", operator.mul)
    yield accumulating("mls", lambda x, y: -x * y)
    yield Instruction("umull", TWO, lambda x, y: _split(x * y), results=2)
    yield Instruction("smull", TWO, lambda x, y: _split(whole(x, y)), results=2)
    yield accumulating_long("umlal", operator.mul)
    yield accumulating_long("smlal", whole)
    yield Instruction("umaal", TWO + TWO, lambda a, b, x, y: _split(a + b + x * y), 2, tied=2)
    for a, b in product("bt", repeat=2):
        yield Instruction(f"smul{a}{b}", TWO, partial(halves, a, b))
        yield accumulating(f"smla{a}{b}", partial(halves, a, b))
        yield accumulating_long(f"smlal{a}{b}", partial(halves, a, b))
    for half in "bt":
        yield Instruction(f"smulw{half}", TWO, partial(by_half, half))
        yield accumulating(f"smlaw{half}", partial(by_half, half))
    for (letter, sign), x in product((("a", 1), ("s", -1)), ("", "x")):
        yield Instruction(f"smu{letter}d{x}", TWO, partial(dual, sign, x))
        yield accumulating(f"sml{letter}d{x}", partial(dual, sign, x))
        yield accumulating_long(f"sml{letter}ld{x}", partial(dual, sign, x))
    for r in ("", "r"):
        yield Instruction(f"smmul{r}", TWO, partial(top, 1, r))
        yield accumulating(f"smmla{r}", partial(top, 1, r))
        yield accumulating(f"smmls{r}", partial(top, -1, r))


def _accesses() -> Iterator[Instruction]:
    load = partial(Instruction, unit=Unit.LOAD)
    store = partial(Instruction, results=0, unit=Unit.STORE)
    address = REGISTER, OFFSET
    for size, width in ("", 4), ("h", 2), ("b", 1):
        yield load(f"ldr{size}", address, lambda x: x, width=width, suffix=".w")
        yield store(f"str{size}", (REGISTER, *address), lambda x: x, width=width, suffix=".w")
    yield load("ldrsh", address, partial(signed, bits=16), width=2, suffix=".w")
    yield load("ldrsb", address, partial(signed, bits=8), width=1, suffix=".w")
    address = REGISTER, _number(range(-1020, 1024, 4))  # which must be a multiple of four
    yield load("ldrd", address, _split, results=2, width=8, cycles=3)
    yield store("strd", TWO + address, lambda low, high: low | high << 32, width=8, cycles=3)


INSTRUCTIONS: Mapping[str, Instruction] = {
    instruction.mnemonic: instruction
    for group in (
        _additions,
        _logic,
        _shifts,
        _bit_fields,
        _extensions,
        _saturations,
        _packed_arithmetic,
        _multiplications,
        _accesses,
    )
    for instruction in group()
}
