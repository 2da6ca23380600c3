"""The instructions that compute. Each takes the state, its name and its operands."""

import functools
import re
from collections.abc import Callable

from proofs.errors import Unproved
from proofs.forms import Form
from proofs.state import State
from proofs.words import RADIX, Content, packed, signed_constant

Semantics = Callable[[State, re.Match[str], list[str]], None]
INSTRUCTIONS: dict[str, Semantics] = {}  # by a pattern for the name


def instruction(pattern: str) -> Callable[[Semantics], Semantics]:
    return lambda semantics: INSTRUCTIONS.setdefault(pattern, semantics)


def _sources(s: State, operands: list[str]) -> tuple[Content, Content]:
    """A short encoding names its first source only as its destination."""
    return s.read(operands[-2]), s.read(operands[-1])


def _set_sign_and_zero(s: State, result: Content) -> None:
    for name in "NZ":
        s.flags.pop(name, None)
    if isinstance(result, Form) and not result.terms:
        number = signed_constant(result.constant).constant
        s.flags |= {"N": s.made(Form(int(number < 0))), "Z": s.made(Form(int(number == 0)))}


def _set_logic_flags(s: State, operands: list[str], result: Content) -> None:
    _set_sign_and_zero(s, result)
    if not re.fullmatch(r"r\d+|lr|#(\d|0x\w\w?)", operands[-1]):  # the shifter may set C
        s.flags.pop("C", None)


@instruction(r"(add|adc|sub|sbc|rsb|cmp|cmn)(s|w)?")
def _add(s: State, name: re.Match[str], operands: list[str]) -> None:
    w, kind = s.words, name[1]
    x, y = map(w.form, _sources(s, operands)[:: -1 if kind == "rsb" else 1])
    x = Form(x.constant & ~3) if operands[-2] == "pc" and operands[-1].startswith("#") else x
    subtracts = kind in ("sub", "sbc", "rsb", "cmp")
    carry = s.flag("C") if kind in ("adc", "sbc") else Form(int(subtracts))
    second = y * -1 - 1 if subtracts else y
    if name[2] == "s" or kind.startswith("cm"):
        result, carried = w.add(x, y, carry, subtracts)
        _set_sign_and_zero(s, result)
        s.flags["C"] = s.made(carried)
        s.flags.pop("V", None)
        if not (x.terms or y.terms or carry.terms):
            exact = w.signed(x) + w.signed(second) + carry
            s.flags["V"] = s.made(Form(int(exact != w.signed(result))))
    elif kind in ("adc", "sbc"):
        result = w.last_of_chain(x, y, carry, subtracts)
    else:
        result = x + second + carry
    if not kind.startswith("cm"):
        s.write(operands[0], result)


@instruction(r"adr")
def _address_of(s: State, _: re.Match[str], operands: list[str]) -> None:
    s.write(operands[0], s.words.form(s.read(operands[1])) + (s.pc + 4 & ~3))


@instruction(r"(mov|mvn)(s|w)?")
def _move(s: State, name: re.Match[str], operands: list[str]) -> None:
    if name[1] == "mov" and operands[1] in s.registers:  # a saved register stays recognisable
        result = s.read(operands[1])
        s.place(operands[0], s.word(operands[1]))
    else:
        result = s.read(operands[1])
        result = result if name[1] == "mov" else s.words.logic("eor", result, Form(-1))
        s.write(operands[0], result)
    if name[2] == "s":
        _set_logic_flags(s, operands, result)


@instruction(r"movt")
def _move_top(s: State, _: re.Match[str], operands: list[str]) -> None:
    bottom, top = _sources(s, operands)
    s.write(operands[0], s.words.field(bottom, 0, 16) + s.words.form(top) * (1 << 16))


@instruction(r"(and|bic|orr|orn|eor)(s)?")
def _logic(s: State, name: re.Match[str], operands: list[str]) -> None:
    s.write(operands[0], result := s.words.logic(name[1], *_sources(s, operands)))
    if name[2]:
        _set_logic_flags(s, operands, result)


@instruction(r"tst|teq")
def _test(s: State, name: re.Match[str], operands: list[str]) -> None:
    kind = "and" if name[0] == "tst" else "eor"
    _set_logic_flags(s, operands, s.words.logic(kind, *_sources(s, operands)))


@instruction(r"(lsl|lsr|asr|ror)(s)?")
def _shift(s: State, name: re.Match[str], operands: list[str]) -> None:
    w, (value, amount) = s.words, _sources(s, operands)
    if (form := w.unsigned(amount)).terms:
        raise Unproved("a shift by an unknown amount is not modelled")
    s.write(operands[0], result := w.shifted(value, name[1], by := form.constant % 256))
    if name[2]:
        _set_sign_and_zero(s, result)
        if 0 < by <= 32:
            s.flags["C"] = s.made(w.extract(value, 32 - by if name[1] == "lsl" else by - 1, 1))
        else:
            s.flags.pop("C", None)


@instruction(r"([su])(bfx|xtb|xth)")
def _extract(s: State, name: re.Match[str], operands: list[str]) -> None:
    usual = ["#0", "#8" if name[2] == "xtb" else "#16"]
    first, width = (int(operand[1:], 0) for operand in operands[2:] or usual)
    s.write(operands[0], s.words.extract(s.read(operands[1]), first, width, name[1] == "s"))


@instruction(r"bf(i|c)")
def _insert(s: State, name: re.Match[str], operands: list[str]) -> None:
    first, width = (int(operand[1:], 0) for operand in operands[-2:])
    word = s.read(operands[1]) if name[1] == "i" else Form()
    s.write(operands[0], s.words.insert(s.read(operands[0]), word, first, width))


@instruction(r"rev")
def _reverse_bytes(s: State, _: re.Match[str], operands: list[str]) -> None:
    w, word = s.words, s.read(operands[1])
    moved = (w.shifted(w.extract(word, k, 8), "lsl", 24 - k) for k in range(0, 32, 8))
    s.write(operands[0], functools.reduce(w.join, moved))


def _low_product(s: State, x: Content, y: Content) -> Form:
    forms = s.words.form(x), s.words.form(y)
    is_linear = not all(form.terms for form in forms)
    return s.words.product(*(forms if is_linear else map(s.words.unsigned, forms)))


@instruction(r"mul(s)?|ml(a|s)")
def _multiply(s: State, name: re.Match[str], operands: list[str]) -> None:
    result = _low_product(s, s.read(operands[1]), s.read(operands[2]))
    if name[2]:
        result = s.words.form(s.read(operands[3])) + result * (1 if name[2] == "a" else -1)
    s.write(operands[0], result)
    if name[1]:
        _set_sign_and_zero(s, result)


@instruction(r"umull|umaal|umlal|smull|smlal")
def _multiply_long(s: State, name: re.Match[str], operands: list[str]) -> None:
    w, (x, y) = s.words, _sources(s, operands)
    whole = w.signed if name[0].startswith("s") else w.unsigned
    addends = [] if name[0].endswith("mull") else [w.form(s.read(r)) for r in operands[:2]]
    above = addends.pop() if name[0].endswith("mlal") else Form()
    product = w.product(whole(x), whole(y))
    is_as_read = whole == w.signed or (w.form(x).terms and w.form(y).terms)
    loose = sum(addends, product if is_as_read else _low_product(s, x, y))
    low, high = w.sum_of(loose, sum(map(w.unsigned, addends), product))
    s.write(operands[0], low)
    s.write(operands[1], high + above)


@instruction(r"sm(ul|la)(w|b|t)(b|t)")
def _multiply_halves(s: State, name: re.Match[str], operands: list[str]) -> None:
    w, x, y = s.words, s.read(operands[1]), s.read(operands[2])
    first = w.signed(x) if name[2] == "w" else w.signed(w.half(x, name[2] == "t"), 16)
    result = w.product(first, w.signed(w.half(y, name[3] == "t"), 16))
    result = w.split(result, 16)[1] if name[2] == "w" else result
    s.write(operands[0], result + w.form(s.read(operands[3])) if name[1] == "la" else result)


@instruction(r"sm(u|l)ad(x)?")
def _multiply_both_halves(s: State, name: re.Match[str], operands: list[str]) -> None:
    w = s.words
    x, y = ([w.signed(w.half(s.read(r), top), 16) for top in (False, True)] for r in operands[1:3])
    addend = w.form(s.read(operands[3])) if name[1] == "l" else Form()
    s.write(operands[0], sum(map(w.product, x, y[::-1] if name[2] else y), addend))


@instruction(r"smm(ul|la)(r)?")
def _multiply_high(s: State, name: re.Match[str], operands: list[str]) -> None:
    w = s.words
    product = w.product(w.signed(s.read(operands[1])), w.signed(s.read(operands[2])))
    high = w.split(product + (RADIX // 2 if name[2] else 0), 32)[1]
    s.write(operands[0], high + w.form(s.read(operands[3])) if name[1] == "la" else high)


@instruction(r"pkh(bt|tb)")
def _pack(s: State, name: re.Match[str], operands: list[str]) -> None:
    w, first = s.words, s.read(operands[1])
    if name[1] == "bt":
        result = w.pack(first, False, s.read(operands[2]))
    elif operands[2].endswith(("asr #16", "asr #0x10")):
        result = w.pack(s.read(operands[2].partition(",")[0]), True, first)
    else:
        result = w.pack(s.read(operands[2]), False, first)
    s.write(operands[0], result)


def _set_ge(s: State, x: Content, y: Content, lane: int) -> None:
    """The carries of an unsigned sum in lanes of so many bits, if both words are constants."""
    s.flags.pop("GE", None)
    if all(isinstance(word, Form) and not word.terms for word in (x, y)):
        first, second = (s.words.unsigned(word).constant for word in (x, y))
        starts = (8 * byte // lane * lane for byte in range(4))
        sums = (sum((n >> start) % (1 << lane) for n in (first, second)) for start in starts)
        s.flags["GE"] = s.made(Form(sum(total >> lane << k for k, total in enumerate(sums))))


@instruction(r"[su](add|sub)16")
def _add_halves(s: State, name: re.Match[str], operands: list[str]) -> None:
    (x, y), sign = _sources(s, operands), 1 if name[1] == "add" else -1
    sums = (s.words.half(x, top) + s.words.half(y, top) * sign for top in (False, True))
    s.write(operands[0], packed(*sums))
    _set_ge(s, x, y, 16)
    if name[0] != "uadd16":
        s.flags.pop("GE", None)


@instruction(r"uadd8")
def _add_bytes(s: State, _: re.Match[str], operands: list[str]) -> None:
    x, y = map(s.words.unsigned, _sources(s, operands))
    if x.terms or y.terms:
        raise Unproved("uadd8 is modelled only for constants; state each case with secret()")
    sums = ((x.constant >> k) + (y.constant >> k) & 255 for k in range(0, 32, 8))
    s.write(operands[0], Form(int.from_bytes(bytes(sums), "little")))
    _set_ge(s, x, y, 8)


@instruction(r"sel")
def _select(s: State, _: re.Match[str], operands: list[str]) -> None:
    (x, y), ge = _sources(s, operands), s.flag("GE").constant
    if ge not in (0, 15):
        raise Unproved("sel is modelled only where the four GE flags are equal")
    s.write(operands[0], x if ge else y)
