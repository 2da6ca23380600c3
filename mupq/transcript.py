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
    def __init__(self, serial_number: int, echo: Callable[[str], None]) -> None:
        """`echo` is given each line that the folder prints."""
        self._echo = echo
        self._start = b"@run %d" % serial_number
        self._partial, self._round, self._crc = bytearray(), Round(), 0
        self.started = False
        self.operation = ""  # the last that began
        self.lines_seen = 0  # of the protocol, which shows progress as a folder's prints do not
        self.noise = b""  # the last of what came before the start
        self.quotes: deque[str] = deque(maxlen=KEPT_QUOTES)  # the last that the folder printed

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
        if not self.started:
            self.started = raw == self._start
            self.lines_seen += self.started
            return None
        if raw.startswith(b"| "):
            quote = raw[2:LONGEST_QUOTE].decode(errors="replace")
            self._echo(quote)
            self.quotes.append(quote[:KEPT_NOISE])
            return None
        self.lines_seen += 1
        line = raw.decode(errors="replace")
        if line.startswith("ERROR "):
            raise Failure(line.removeprefix("ERROR ").removeprefix("KEYS: ")[:1000])
        if line == "#" or (line.startswith("@crc") and line != f"@crc {self._crc}"):
            raise Garbled(f"its serial text is damaged, ending in {self._ending(line)!r}")
        if line.startswith("@crc"):
            done, self._round, self._crc = self._round, Round(), 0
            return done
        if re.fullmatch(r"@start [a-z]+( again)?", line):
            self.operation = line.split()[1]
        self._crc = zlib.crc32(raw + b"\n", self._crc)
        self._round.lines.append(line)
        return None

    def _ending(self, line: str) -> str:
        return "\n".join([*self._round.lines[-8:], line])[-KEPT_NOISE:]
