"""Known-answer files in NIST's form, with a generator's seed or with explicit coins."""

import io
import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from mupq.catalog.primitives import PRIMITIVES
from mupq.checks.messages import LONGEST_CONTEXT
from mupq.errors import UsageError
from mupq.system import paths

LONGEST_FILE, MOST_RECORDS = 512 << 20, 100_000
SEED_BYTES, LONGEST_MESSAGE = 48, 3300
FIELDS = {name: primitive.known_answer_fields for name, primitive in PRIMITIVES.items()}
UNSUPPORTED = "the file's format is not supported"
LENGTHS = {"msg": "mlen", "sm": "smlen"}
NUMBERS = ("count", *LENGTHS.values())
# With explicit coins: the fields that a record needs, of which the first marks the dialect.
COIN_FIELDS = {
    "crypto_kem": ("d", "msg", "pk", "sk", "ct", "ss"),
    "crypto_sign": ("xi", "msg", "pk", "sk", "sm"),
}
OPTIONAL = {"crypto_kem": ("z", "ct_n", "ss_n"), "crypto_sign": ("rng", "ctx")}
KNOWN = set(NUMBERS).union(*FIELDS.values(), *COIN_FIELDS.values(), *OPTIONAL.values())
# An Internet-Draft's KEM vectors have a name and then wrapped digits. These name their coins.
DRAFT_NAMES = {"seed": "d", "eseed": "msg"}


@dataclass(frozen=True)
class Field:
    line: int
    text: str

    @property
    def value(self) -> bytes:
        return bytes.fromhex(self.text)


Record = dict[str, Field]


@dataclass(frozen=True)
class File:
    path: Path
    primitive: str
    records: list[Record]

    @property
    def has_coins(self) -> bool:
        return self.primitive in COIN_FIELDS and COIN_FIELDS[self.primitive][0] in self.records[0]


def record_text(count: int, fields: Mapping[str, bytes]) -> str:
    """As NIST's generator writes it."""
    lines = [f"count = {count}"]
    for name, value in fields.items():
        lines += [f"{LENGTHS[name]} = {len(value)}"] if name in LENGTHS else []
        lines.append(f"{name} = {value.hex().upper()}")
    return "\n".join(lines) + "\n"


class _Bad(Exception):
    """Takes a line's number and what is wrong there."""


def _fields(lines: Iterable[str]) -> Iterator[tuple[str, Field]]:
    for number, line in enumerate(lines, 1):
        name, equals, text = "".join(line.partition("#")[0].split()).lower().partition("=")
        if not name and not equals:
            continue
        if name.startswith(("[", "{")):
            raise _Bad(number, f"{UNSUPPORTED}; an ACVP file must be named *.json")
        if equals and name.isidentifier() and name not in KNOWN:
            raise _Bad(number, f"{UNSUPPORTED}: it has a field {name[:30]}")
        if not equals or not name.isidentifier():
            raise _Bad(number, f"{line.strip()[:30]!r} is not NAME = VALUE; is the file cut short?")
        if name in NUMBERS and not re.fullmatch(r"[0-9]{1,9}", text):
            raise _Bad(number, f"{name} is not a number; is the file cut short?")
        if name not in NUMBERS and re.search(r"[^0-9a-f]", text):
            raise _Bad(number, f"{name[:30]} is not hexadecimal")
        if name not in NUMBERS and len(text) % 2:
            raise _Bad(number, f"{name[:30]} has an odd number of digits; is the file cut short?")
        yield name, Field(number, text)


def _draft_fields(text: str) -> Iterator[tuple[str, Field]]:
    words = [
        (n, word) for n, line in enumerate(text.lower().splitlines(), 1) for word in line.split()
    ]
    starts = [k for k, (_, word) in enumerate(words) if k == 0 or re.search("[^0-9a-f]", word)]
    count = itertools.count()
    for start, end in itertools.pairwise([*starts, len(words)]):
        (line, name), digits = words[start], "".join(word for _, word in words[start + 1 : end])
        if name not in (*DRAFT_NAMES, "pk", "sk", "ct", "ss"):
            raise _Bad(line, f"{name[:30]!r} is neither a field's name nor hexadecimal")
        if len(digits) % 2:
            raise _Bad(line, f"{name} has an odd number of digits; is the file cut short?")
        if name == "seed":
            yield "count", Field(line, str(next(count)))
        yield DRAFT_NAMES.get(name, name), Field(line, digits)


def _records(fields: Iterable[tuple[str, Field]]) -> list[Record]:
    records: list[Record] = []
    for name, field in fields:
        if name == "count":
            records.append({})
        if not records or name in records[-1]:
            raise _Bad(field.line, f"a record must begin with count, not {name[:30]}")
        if len(records) > MOST_RECORDS:
            raise _Bad(field.line, f"there are more than {MOST_RECORDS} records")
        records[-1][name] = field
    if not records:
        raise _Bad(1, "the file has no records")
    return records


def _check(record: Record, first: Record, needed: Collection[str]) -> None:
    for name in record.keys() - {*needed, "seed", *NUMBERS}:
        raise _Bad(record[name].line, f"{UNSUPPORTED}: its records have no use for {name}")
    last_line = max(field.line for field in record.values())
    for name in needed:
        if name not in record or not (record[name].text or name in ("msg", "ctx")):
            raise _Bad(last_line, f"the record ends without {name}; is the file cut short?")
        size, due = len(record[name].text) // 2, len(first[name].text) // 2
        if name in LENGTHS:
            due = int(record[LENGTHS[name]].text) if LENGTHS[name] in record else size
        due = {"seed": SEED_BYTES, "ctx": size}.get(name, due)
        if size != due:
            raise _Bad(
                record[name].line, f"{name} has {size} bytes, not {due}; is the file cut short?"
            )
        if name == "ctx" and size > LONGEST_CONTEXT:
            raise _Bad(record[name].line, f"ctx is longer than {LONGEST_CONTEXT} bytes")
        if name == "msg" and size > LONGEST_MESSAGE:
            raise _Bad(record[name].line, f"msg is longer than {LONGEST_MESSAGE} bytes")


def content_of(path: Path) -> bytes:
    try:
        if (raw := paths.read_limited(path, LONGEST_FILE)) is not None:
            return raw
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    raise UsageError(f"{path} is longer than the limit of {LONGEST_FILE >> 20} MiB")


def read(path: Path) -> File:
    text = paths.text_of(content_of(path))
    try:
        is_draft = "=" not in text and "eseed" in text.lower()
        records = _records(_draft_fields(text) if is_draft else _fields(io.StringIO(text, None)))
        first = records[0]
        file = File(path, max(FIELDS, key=lambda p: len(first.keys() & set(FIELDS[p]))), records)
        needed = (COIN_FIELDS if file.has_coins else FIELDS)[file.primitive]
        optional = OPTIONAL[file.primitive] if file.has_coins else ()
        for record in records:
            extra = [name for name in optional if name in first or name in record]
            if {"ct_n", "ss_n"} & set(extra):
                extra += "ct_n", "ss_n"
            _check(record, record | first, [*needed, *extra])
    except _Bad as bad:
        raise UsageError("{}, line {}: {}".format(path, *bad.args)) from None
    return file
