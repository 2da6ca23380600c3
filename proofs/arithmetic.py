"""The instructions that compute. Each takes the state, its name and its operands."""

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


def _finish_logic(s: State, operands: list[str], result: Content, sets_flags: object) -> None:
    s.write(operands[0], result)
    if sets_flags:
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
    result = x + (y * -1 - 1 if subtracts else y) + carry
    if name[2] == "s" or kind.startswith("cm"):
        second = w.unsigned(y) * -1 + (RADIX - 1) if subtracts else w.unsigned(y)
        result, carried = w.sum_of(result, w.unsigned(x) + second + carry)
        _set_sign_and_zero(s, result)
        s.flags["C"] = s.made(carried)
        s.flags.pop("V", None)
        if not (x.terms or y.terms or carry.terms):
            exact = w.signed(x) + w.signed(second) + carry
            s.flags["V"] = s.made(Form(int(exact != w.signed(result))))
    if not kind.startswith("cm"):
        s.write(operands[0], result)


@instruction(r"adr")
def _address_of(s: State, _: re.Match[str], operands: list[str]) -> None:
    s.write(operands[0], s.words.form(s.read(operands[1])) + (s.pc + 4 & ~3))


@instruction(r"(mov|mvn)(s|w)?")
def _move(s: State, name: re.Match[str], operands: list[str]) -> None:
    if name[0] == "mov" and operands[1] in s.registers:  # a saved register stays recognisable
        s.place(operands[0], s.word(operands[1]))
        return
    value = s.read(operands[1])
    result = value if name[1] == "mov" else s.words.form(value) * -1 - 1
    _finish_logic(s, operands, result, name[2] == "s")


@instruction(r"movt")
def _move_top(s: State, _: re.Match[str], operands: list[str]) -> None:
    bottom, top = _sources(s, operands)
    s.write(operands[0], s.words.field(bottom, 0, 16) + s.words.form(top) * (1 << 16))


@instruction(r"(and|bic|orr|orn|eor)(s)?")
def _logic(s: State, name: re.Match[str], operands: list[str]) -> None:
    x, y = map(s.words.form, _sources(s, operands))
    y = y * -1 - 1 if name[1] in ("bic", "orn") else y
    both = s.words.conjunction(x, y)
    result = {"eor": x + y - both * 2, "orr": x + y - both, "orn": x + y - both}.get(name[1], both)
    _finish_logic(s, operands, result, name[2])


@instruction(r"(lsl|lsr|asr|ror)(s)?")
def _shift(s: State, name: re.Match[str], operands: list[str]) -> None:
    value, amount = _sources(s, operands)
    if (by := s.words.unsigned(amount)).terms:
        raise Unproved("a shift by an unknown amount is not modelled")
    _finish_logic(s, operands, s.words.shifted(value, name[1], by.constant % 256), name[2])
    if name[2]:
        s.flags.pop("C", None)


@instruction(r"([su])(bfx|xtb|xth)")
def _extract(s: State, name: re.Match[str], operands: list[str]) -> None:
    usual = ["#0", "#8" if name[2] == "xtb" else "#16"]
    first, width = (int(operand[1:], 0) for operand in operands[2:] or usual)
    bits = s.words.split(s.words.form(s.read(operands[1])), first)[1]
    s.write(operands[0], (s.words.signed if name[1] == "s" else s.words.unsigned)(bits, width))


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
    loose = sum(
        addends, w.product(whole(x), whole(y)) if whole == w.signed else _low_product(s, x, y)
    )
    low, high = w.sum_of(loose, sum(map(w.unsigned, addends), w.product(whole(x), whole(y))))
    s.write(operands[0], low)
    s.write(operands[1], high + above)


@instruction(r"sm(ul|la)(w|b|t)(b|t)")
def _multiply_halves(s: State, name: re.Match[str], operands: list[str]) -> None:
    w, x, y = s.words, s.read(operands[1]), s.read(operands[2])
    first = w.signed(x) if name[2] == "w" else w.signed(w.half(x, name[2] == "t"), 16)
    result = w.product(first, w.signed(w.half(y, name[3] == "t"), 16))
    result = w.split(result, 16)[1] if name[2] == "w" else result
    s.write(operands[0], result + w.form(s.read(operands[3])) if name[1] == "la" else result)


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
        result = packed(w.half(first, False), w.half(s.read(operands[2]), True))
    elif operands[2].endswith(("asr #16", "asr #0x10")):
        result = packed(w.half(s.read(operands[2].partition(",")[0]), True), w.half(first, True))
    else:
        result = packed(w.half(s.read(operands[2]), False), w.half(first, True))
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
