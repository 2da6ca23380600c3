"""What the Armv7-M manual calls unpredictable. Capstone reads such an instruction as the usual one,
but a core may fault on it or do something else."""

import re

# Encodings, with the bits that the manual writes as (0). The first halfword is the upper one.
ZERO_BITS = {
    2: ["0100 0111 .... .zzz"],  # BX, BLX
    4: [
        "1110 101. .... .... z... .... .... ....",  # data processing, with a shifted register
        "1111 0z11 .... .... 0... .... ..z. ....",  # bit fields
        "1111 1010 0... .... 1111 .... 1z.. ....",  # extensions
        "1110 100. .0.. .... ..z. .... .... ....",  # LDM, STM
        "1110 100. .0.0 .... z... .... .... ....",  # STM
        "1110 1110 000. .... .... 1010 .zz1 zzzz",  # VMOV of one register
        "1111 0011 1010 1111 10z0 z... .... ....",  # NOP
    ],
}
STACK_ARITHMETIC = re.compile(r"(add|sub)[sw]? (\w+, )?sp, (#\w+|r\d+|lr)(, lsl #[123])?")
FROM_STACK = re.compile(r"(add|sub)[sw]? (r\d+|lr), sp, (?!sp|pc).*|cm[pn] sp, (?!sp|pc).*")
OTHER_USES = re.compile(
    r"mov (sp, (r\d+|lr)|(r\d+|lr), sp)|(add|sub)w (r\d+|lr), pc, #\w+"
    r"|ldr (sp|pc), .*|str sp, .*"
)


def _number(pattern: str, letters: str) -> int:
    return int("".join("1" if bit in letters else "0" for bit in pattern.replace(" ", "")), 2)


_MASKS = {
    size: [(_number(p, "01"), _number(p, "1"), _number(p, "z")) for p in patterns]
    for size, patterns in ZERO_BITS.items()
}


def _misuses_sp_or_pc(name: str, text: str) -> bool:
    """In a wide instruction, they are a base, or one of a few operands."""
    whole, rest = f"{name} {text}", re.sub(r"\[(sp|pc)", "", text)
    if name.startswith(("ldm", "stm", "vldm", "vstm", "push", "pop")):
        return text.startswith("pc") or "lr, pc" in text or "sp" in text.partition("{")[2]
    if "[pc" in text and ("str" in name or not text.endswith("]")):
        return True
    if STACK_ARITHMETIC.fullmatch(whole) or FROM_STACK.fullmatch(whole):
        return text.startswith("pc")
    if OTHER_USES.fullmatch(whole):
        rest = rest.partition(",")[2] if name in ("ldr", "str") else ""
    return bool(re.search(r"\b(sp|pc)\b", rest))


def _writes_twice(name: str, text: str) -> bool:
    """Also if it stores a base that it writes back."""
    first, *others = re.findall(r"\b(?:r\d+|sp|lr|pc)\b", text) or [""]
    has_two_results = re.match(r"[su]m(ull|lal|aal) |ldrd |vmov [rl]", f"{name} {text}")
    if has_two_results and [first] == others[:1]:
        return True
    if name.startswith(("ldm", "stm")):
        return "!" in text and first in others
    moved, _, address = text.partition("[")
    return bool(address) and not text.endswith("]") and re.split(r"\W", address)[0] + "," in moved


def objection(encoding: int, size: int, name: str, text: str) -> str | None:
    if any(encoding & mask == value and encoding & zero for mask, value, zero in _MASKS[size]):
        return "a bit that must be zero is set"
    if size == 4 and encoding & 0xFE00C0FF == 0xF0000000 and encoding & 0x3000:
        return "its constant repeats a byte of zero"
    if _writes_twice(name, text):
        return "it names one register where two must differ"
    if name.endswith("bfx") and sum(int(n, 0) for n in re.findall(r"#(\w+)", text)) > 32:
        return "its field ends past bit 31"
    if name in ("bfi", "bfc") and encoding & 31 < (encoding >> 10 & 28 | encoding >> 6 & 3):
        return "its field ends before it starts"
    if name == "rev" and size == 4 and encoding >> 16 & 15 != encoding & 15:
        return "its two copies of the operand differ"
    if size == 2:
        is_wrong = text == "pc, pc" or (name == "cmp" and "pc" in text)
        return "PC is not allowed there" if is_wrong else None
    if re.fullmatch(r"(ld|st)m.*|push|pop", name) and "," not in text.partition("{")[2]:
        return "its list has fewer than two registers"
    if re.fullmatch(r"v(ld|st)m.*|vpush|vpop", name):
        words = sum(2 if kind == "d" else 1 for kind in re.findall(r"\b([sd])\d", text))
        if words != encoding & 0xFF:
            return "its list is empty, or ends past s31"
    return "SP or PC is not allowed there" if _misuses_sp_or_pc(name, text) else None
