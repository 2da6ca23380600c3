"""Results on disk: a file for each record, which is whole or absent."""

import hashlib
import os
import secrets
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import msgspec

from mupq.catalog import targets
from mupq.errors import Failure
from mupq.records import FORMAT, Record
from mupq.store import pqm4_results
from mupq.system import paths

PROFILES = "profiles"  # files for other programs to show, which are not records
CALLS = "calls"
FIGURES = Path("docs/figures.jsonl")  # the records behind benchmarks.md and the manual's tables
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


def figures(top: Path) -> list[Record]:
    content = file.read_bytes() if (file := top / FIGURES).exists() else b""
    try:
        return msgspec.json.Decoder(Record).decode_lines(content)
    except msgspec.DecodeError as error:
        raise Failure(f"{file}: {error}; delete it to measure every folder again") from None


def shipped(top: Path) -> list[Record]:
    """Those behind benchmarks.md."""
    usual = targets.usual().platforms[0], targets.usual().benchmark_mhz
    whole = (record for record in figures(top) if record.primitive)
    return [r for r in whole if (r.conditions.platform, r.conditions.clock_mhz) == usual]


def _decode(content: bytes) -> Record:
    text = paths.text_of(content, errors="strict")
    try:
        if (version := msgspec.json.decode(text, type=_Version).format) > FORMAT:
            raise ValueError(f"it has format {version}, which needs a newer pkm4")
        return msgspec.json.decode(text, type=Record)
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
