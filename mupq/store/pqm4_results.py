"""Reads what pqm4 stores: <kind>/<primitive>/<scheme>/<implementation>/<time>, as serial text."""

import contextlib
import re
from datetime import UTC, datetime
from pathlib import Path

from mupq.catalog import printable
from mupq.catalog.primitives import OPERATIONS
from mupq.catalog.published import MOST_CYCLES
from mupq.records import Conditions, Record, Samples, Size
from mupq.system import paths

KINDS = ("speed", "stack", "hashing", "size")
UNRECORDED = Conditions("pqm4", 0, "", (), "", stack_memory="", hal="pqm4", processor="cortex-m4")


def is_result(path: Path) -> bool:
    """Whether it lies where pqm4 puts one."""
    parts = path.parts
    return len(parts) >= 5 and parts[-5] in KINDS and parts[-4] in OPERATIONS


class _Text:
    """Each value is a line with its label, then a line with a number."""

    def __init__(self, content: bytes) -> None:
        text = paths.text_of(content)
        self.lines = [line.strip() for line in text.splitlines() if line.strip()]
        if failure := next((line for line in self.lines if line.startswith("ERROR")), None):
            raise ValueError(f"it is from a run that failed: {failure[:80]}")
        # pqm4 ends every number's line, so the digits of an open one may be only the first few.
        if text[-1:].isdigit():
            raise ValueError("it is cut short: there is no newline after its last number")

    def number(self, label: str, least: int = 0) -> int:
        found = [k for k, line in enumerate(self.lines[:-1]) if line == f"{label}:"]
        if not found:
            raise ValueError(f"it is cut short, or not a result: there is no '{label}'")
        if len(found) > 1:
            raise ValueError(f"it has '{label}' {len(found)} times")
        digits = self.lines[found[0] + 1]
        if not re.fullmatch(r"[0-9]{1,20}", digits):
            raise ValueError(f"'{label}' is followed by '{digits[:40]}', which is not a number")
        if not least <= int(digits) <= MOST_CYCLES:
            raise ValueError(f"{digits} is an impossible count for '{label}'")
        return int(digits)


def _samples(text: _Text, kind: str, operation: str) -> Samples:
    if kind == "stack":
        return Samples(stack=text.number(f"{operation} stack usage"))
    cycles = text.number(f"{operation} cycles", least=1)
    if kind == "speed":
        return Samples(cycles=[cycles])
    hashing = text.number(f"{operation} hash cycles")
    if hashing > cycles:
        raise ValueError(f"{hashing} of {cycles} cycles in hashing is an impossible count")
    return Samples(hashing=[(hashing, cycles)])


def _size(text: _Text) -> Size:
    *parts, total = (text.number(f".{part} bytes") for part in ("text", "data", "bss", "total"))
    if sum(parts) != total:
        raise ValueError(f"its sections add up to {sum(parts)} bytes, not to its total of {total}")
    return Size(*parts)


def _time(name: str) -> datetime:
    """The name is in the local time of a place that is not recorded; only the order matters."""
    with contextlib.suppress(ValueError):
        return datetime.strptime(name[:14], "%Y%m%d%H%M%S").replace(tzinfo=UTC)
    return datetime.fromtimestamp(0, UTC)


def parse(path: Path, content: bytes) -> Record:
    """Raises ValueError, which says what is wrong."""
    kind, primitive, scheme, implementation, name = path.parts[-5:]
    if name.startswith("."):
        raise ValueError("it is a hidden file, not a result")
    text = _Text(content)
    operations = () if kind == "size" else OPERATIONS[primitive]
    return Record(
        format=1,
        primitive=primitive,
        scheme=printable(scheme),
        implementation=printable(implementation),
        time=_time(name),
        conditions=UNRECORDED,
        operations={operation: _samples(text, kind, operation) for operation in operations},
        size=_size(text) if kind == "size" else None,
    )
