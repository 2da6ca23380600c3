"""Results on disk: a file for each record, which is whole or absent."""

import os
import secrets
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec

from mupq import paths
from mupq.errors import Failure
from mupq.records import FORMAT, Record

PROFILES = "profiles"  # files for other programs to show, which are not records
LONGEST_FILE = 64 << 20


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
    names = map(paths.safe_name, (record.primitive, record.scheme, record.implementation))
    path = results.joinpath(*names, f"{record.time:%Y%m%dT%H%M%SZ}-{secrets.token_hex(4)}.json")
    write_whole(path, msgspec.json.encode(record) + b"\n")
    return path


def read(path: Path) -> Record:
    """Raises OSError or ValueError, which says what is wrong."""
    if not path.is_file() or path.stat().st_size > LONGEST_FILE:
        raise ValueError(f"it is not a plain file of at most {LONGEST_FILE >> 20} MiB")
    content = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    try:
        if (version := msgspec.json.decode(content, type=_Version).format) > FORMAT:
            raise ValueError(f"it has format {version}, which needs a newer pkm4")
        return msgspec.json.decode(content, type=Record)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(str(error)) from None


def load(results: Path, complain: Callable[[Path, str], None]) -> Iterator[Record]:
    """Every record under a folder. One that cannot be read is named and left out."""
    for path in sorted(results.rglob("*.json")):
        parts = path.relative_to(results).parts
        if parts[0] != PROFILES and not path.name.startswith(".") and not path.is_dir():
            try:
                yield read(path)
            except (OSError, ValueError) as error:
                complain(path, str(error))
