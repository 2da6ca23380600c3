"""Last touches to a function's text: position independence, and what Clang's assembler takes."""

import re
from collections.abc import Iterable, Iterator

HALF_OF_ADDRESS = re.compile(r"(movw|movt) (\w+), #:(lower16|upper16):(.+)")
# These have no 16-bit form, and Clang refuses a suffix that says so.
ALWAYS_WIDE = re.compile(
    r"(adcs?|sbcs?)\.w(?= \w+, \w+, #)|(strh?[a-z]{2})\.w(?= .*\], #)|(ldr)\.w(?= .*, #-\d+\]$)"
)


def _relative(function: str, lines: Iterable[str]) -> Iterator[str]:
    """Each address becomes a distance from PC. The NOP keeps what follows on a word boundary."""
    anchors: dict[str, list[str]] = {}
    for number, line in enumerate(lines):
        if not (found := HALF_OF_ADDRESS.fullmatch(line)):
            yield line
            continue
        mnemonic, register, half, label = found.groups()
        if mnemonic == "movw":
            anchors.setdefault(label, []).append(anchor := f".L{function}_{number}")
        else:
            anchor = anchors[label].pop()
            assert not anchors[label], f"two addresses of {label} are being made at once"
        yield f"{mnemonic} {register}, #:{half}:({label} - ({anchor} + 4))"
        if mnemonic == "movt":
            yield from (f"{anchor}:", f"add {register}, pc", "nop")


def spelled(function: str, lines: Iterable[str]) -> list[str]:
    return [ALWAYS_WIDE.sub(r"\1\2\3", line) for line in _relative(function, lines)]
