"""Reads a supervised firmware's serial text (common/harness/report.c) as it comes."""

import re
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from mupq.errors import Failure, Garbled

LONGEST_LINE = 1 << 24  # a key of 8 MiB, in hexadecimal
LONGEST_QUOTE, KEPT_QUOTES, KEPT_NOISE = 1 << 16, 5, 160


@dataclass
class Round:
    """Its lines have passed their CRC."""

    lines: list[str] = field(default_factory=list)
    effort: float = field(default=0, compare=False)  # about how many seconds the run has taken
    ran_from_ram: bool = field(default=False, compare=False)  # any of the code, so far

    @property
    def calls(self) -> list[str]:
        """Each API call's operation, with " again" after it if it gave no sample."""
        return [line.removeprefix("@start ") for line in self.lines if line.startswith("@start ")]

    @property
    def numbers(self) -> dict[str, int]:
        """By their labels, without the colon."""
        pairs = zip(self.lines, self.lines[1:], strict=False)
        return {label[:-1]: int(value) for label, value in pairs if label.endswith(":")}

    @property
    def fields(self) -> dict[str, bytes]:
        parts = (line.partition(" = ") for line in self.lines)
        return {name: bytes.fromhex(digits) for name, equals, digits in parts if equals}

    @property
    def bare_lines(self) -> list[str]:
        """Test vectors, which have no labels."""
        pairs = zip(["", *self.lines], self.lines, strict=False)
        return [b for a, b in pairs if not a.endswith(":") and re.fullmatch(r"[0-9a-f]+", b)]


class Transcript:
    def __init__(
        self, serial_number: int, echo: Callable[[str], None], lossy: bool = False
    ) -> None:
        """`echo` is given each line that the folder prints. On a `lossy` line the firmware may
        start again at any moment, so damage is noted and not raised."""
        self._echo, self._lossy = echo, lossy
        self._lines = self._rounds = 0  # since the last start
        self._given = 0  # rounds
        self.starts = 0
        self.damage: Garbled | None = None  # since the last start
        self.input = ""  # what is special about that of the last operation
        self._start = b"@run %d" % serial_number
        self._partial, self._round, self._crc = bytearray(), Round(), 0
        self.operation = ""  # the last that began
        self.lines_seen = 0  # of the protocol, which shows progress as a folder's prints do not
        self.noise = b""  # the last of what came before the start
        self.quotes: deque[str] = deque(maxlen=KEPT_QUOTES)  # the last that the folder printed

    @property
    def started(self) -> bool:
        return self.starts > 0

    @property
    def unfinished(self) -> tuple[str, ...]:
        return tuple(self._round.lines)

    @property
    def in_line(self) -> bool:
        return bool(self._partial) and not self._partial.startswith(b"|")

    def feed(self, text: bytes) -> Iterator[Round]:
        if not self.started:
            self.noise = (self.noise + text)[-KEPT_NOISE:]
        *ended, rest = text.split(b"\n")
        for end in ended:
            line, self._partial = bytes(self._partial + end), bytearray()
            if done := self._take(line):
                yield done
        self._partial += rest
        if not self.started or self._partial.startswith(b"| "):
            del self._partial[LONGEST_QUOTE:]
        elif len(self._partial) > LONGEST_LINE:
            raise Failure(f"it sent a line of more than {LONGEST_LINE} bytes")

    def _take(self, raw: bytes) -> Round | None:
        if raw == self._start:
            self.starts += 1
            self._round, self._crc, self._lines, self._rounds = Round(), 0, 1, 0
            self.damage, self.input, self.lines_seen = None, "", max(self.lines_seen, 1)
            return None
        if not self.started or self.damage:
            return None
        if raw.startswith(b"| "):
            quote = raw[2:LONGEST_QUOTE].decode(errors="replace")
            self._echo(quote)
            self.quotes.append(quote[:KEPT_NOISE])
            return None
        self._lines += 1
        self.lines_seen = max(self.lines_seen, self._lines)
        line = raw.decode(errors="replace")
        if line.startswith("ERROR "):
            raise Failure(line.removeprefix("ERROR ").removeprefix("KEYS: ")[:1000])
        if line == "#" or (line.startswith("@crc") and line != f"@crc {self._crc}"):
            self.damage = Garbled(f"its serial text is damaged, ending in {self._ending(line)!r}")
            if not self._lossy:
                raise self.damage
            return None
        if line.startswith("@crc"):
            done, self._round, self._crc = self._round, Round(), 0
            self.input, self._rounds = "", self._rounds + 1
            is_new, self._given = self._rounds > self._given, max(self._given, self._rounds)
            return done if is_new else None
        if line.startswith("@input "):
            self.input = line.removeprefix("@input ")[:KEPT_NOISE]
        if re.fullmatch(r"@start [a-z]+( again)?", line):
            self.operation = line.split()[1]
        self._crc = zlib.crc32(raw + b"\n", self._crc)
        self._round.lines.append(line)
        return None

    def _ending(self, line: str) -> str:
        return "\n".join([*self._round.lines[-8:], line])[-KEPT_NOISE:]
