"""Results on disk: a file for each record, which is whole or absent."""

import codecs
import hashlib
import os
import secrets
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import msgspec

from mupq.errors import Failure
from mupq.records import FORMAT, Record
from mupq.store import pqm4_results
from mupq.system import paths

PROFILES = "profiles"  # files for other programs to show, which are not records
CALLS = "calls"
SHIPPED = Path("docs/figures.jsonl")  # the records behind benchmarks.md
LONGEST_FILE = 64 << 20

Complain = Callable[[Path, str], None]


class _Version(msgspec.Struct):
    format: int


def write_whole(path: Path, content: bytes) -> None:
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise Failure(f"cannot write {path}: {error.strerror}") from None


def save(record: Record, results: Path) -> Path:
    names = map(paths.safe_name, (record.primitive or CALLS, record.scheme, record.implementation))
    path = results.joinpath(*names, f"{record.time:%Y%m%dT%H%M%SZ}-{secrets.token_hex(4)}.json")
    write_whole(path, msgspec.json.encode(record) + b"\n")
    return path


def shipped(top: Path) -> list[Record]:
    file = top / SHIPPED
    try:
        return msgspec.json.Decoder(Record).decode_lines(
            file.read_bytes() if file.exists() else b""
        )
    except msgspec.DecodeError as error:
        raise Failure(f"{file}: {error}; delete it to measure every folder again") from None


def _decode(content: bytes) -> Record:
    content = content.removeprefix(codecs.BOM_UTF8)
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise ValueError("it is in UTF-16; save it as UTF-8")
    try:
        if (version := msgspec.json.decode(content, type=_Version).format) > FORMAT:
            raise ValueError(f"it has format {version}, which needs a newer pkm4")
        return msgspec.json.decode(content, type=Record)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(str(error)) from None


def read(path: Path) -> Record:
    """Our file or pqm4's. Raises OSError or ValueError, which says what is wrong."""
    if not path.is_file() or path.stat().st_size > LONGEST_FILE:
        raise ValueError(f"it is not a plain file of at most {LONGEST_FILE >> 20} MiB")
    if path.suffix != ".json" and pqm4_results.is_result(path.absolute()):
        return pqm4_results.parse(path.absolute(), path.read_bytes())
    return _decode(path.read_bytes())


def _is_result(path: Path) -> bool:
    if path.suffix == ".json":
        return not path.name.startswith(".") and not path.name.endswith(".speedscope.json")
    return pqm4_results.is_result(path.absolute())


def _files(results: Sequence[Path], complain: Complain) -> Iterator[Path]:
    """In a fixed order. Links are followed, and no folder is entered twice."""

    def unreadable(error: OSError) -> None:
        complain(Path(error.filename), error.strerror or "it cannot be read")

    entered = set()
    for top in results:
        for name, children, files in os.walk(top, onerror=unreadable, followlinks=True):
            if (real := os.path.realpath(name)) in entered:
                children.clear()
            else:
                entered.add(real)
                children.sort()
                yield from filter(_is_result, (Path(name, file) for file in sorted(files)))


def load(results: Path | Sequence[Path], complain: Complain) -> Iterator[Record]:
    """Every record under some folders, and a copy of one only once. A file that cannot be read
    is named and left out."""
    seen = set()
    for path in _files([results] if isinstance(results, Path) else results, complain):
        try:
            record = read(path)
        except (OSError, ValueError) as error:
            complain(path, getattr(error, "strerror", None) or str(error))
            continue
        identity = hashlib.sha256(os.fsencode(path.name) + msgspec.json.encode(record)).digest()
        if identity not in seen:
            seen.add(identity)
            yield record
