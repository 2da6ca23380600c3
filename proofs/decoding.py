"""Instructions, as capstone reads them."""

import functools
import re
from dataclasses import dataclass

import capstone

from proofs import encodings
from proofs.errors import Unproved

ALIASES = {"sb": "r9", "sl": "r10", "fp": "r11", "ip": "r12"}
_DECODER = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS)


@dataclass(frozen=True)
class Instruction:
    address: int
    size: int
    name: str  # without .w or .n
    text: str  # of the operands
    encoding: int  # with its first halfword as the upper one

    @functools.cached_property
    def operands(self) -> list[str]:
        """A shift stays with its register, and brackets and braces keep their contents."""
        return re.findall(r"\[.*\]!?|\{.*\}|[^ ,]+(?:, (?:lsl|lsr|asr|ror|rrx)[^,]*)?", self.text)

    @functools.cached_property
    def objection(self) -> str | None:
        return encodings.objection(self.encoding, self.size, self.name, self.text)

    @property
    def target(self) -> int:
        return int(self.operands[-1][1:], 0)


@functools.lru_cache(maxsize=1 << 16)
def decode(code: bytes, address: int) -> Instruction:
    for _, size, name, text in _DECODER.disasm_lite(code, address, 1):
        text = re.sub(r"\b(sb|sl|fp|ip)\b", lambda found: ALIASES[found[0]], text)
        encoding = int.from_bytes(bytes(code[k ^ 1] for k in range(size)))
        return Instruction(address, size, re.sub(r"\.[wn]$", "", name), text, encoding)
    raise Unproved("it reaches something that is not an instruction")


def listed(text: str) -> list[str]:
    """The registers of {r4, r5} or {d8}, with a double one as its two halves."""
    names = text.strip("{}").split(", ")
    doubles = (int(name[1:]) for name in names if name.startswith("d"))
    return [f"s{2 * k + half}" for k in doubles for half in (0, 1)] or names
