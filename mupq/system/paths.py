"""Where pkm4's sources are, and where it may write."""

import codecs
import contextlib
import hashlib
import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from mupq.errors import Failure

PACKAGE = Path(__file__).resolve().parents[1]
INSTALLED = (PACKAGE / "sources").is_dir()
SOURCES = PACKAGE / "sources" if INSTALLED else PACKAGE.parent


def build_root() -> Path:
    """build/ in a checkout; the user's cache for an installed or read-only copy."""
    if chosen := os.environ.get("PKM4_BUILD"):
        return Path(chosen).resolve()
    if not INSTALLED and os.access(SOURCES, os.W_OK):
        return SOURCES / "build"
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "pkm4" / short_digest(str(SOURCES))


def short_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()[:10]


def safe_name(name: str) -> str:
    """The name itself if make and the shell take it as text, and else one that stands for it."""
    if re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_.+-]{0,63}", name):
        return name
    return f"x{re.sub(r'[^A-Za-z0-9]', '-', name)[:30]}-{short_digest(name)}"


def _digest(files: Iterable[tuple[Path, Path]]) -> str:
    """Takes each file with the name that counts for it. Hidden ones are passed over, and so is
    the bytecode that pip adds to an installed copy."""
    digest = hashlib.sha256()
    for path, name in files:
        if path.is_file() and not any(p.startswith(".") or p == "__pycache__" for p in name.parts):
            digest.update(os.fsencode(name) + b"\0")
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


def tree_digest(root: Path, *others: Path) -> str:
    """A digest of the names and contents of the files in some trees, with links followed."""
    return _digest(
        (path, path.relative_to(top))
        for top in (root, *others)
        for path in (sorted(top.rglob("*")) if top.is_dir() else [top])
    )


def files_digest(top: Path, files: Iterable[Path]) -> str:
    return _digest((path, path.relative_to(top)) for path in sorted(files))


def read_limited(path: Path, limit: int) -> bytes | None:
    """None if it is longer. It is read in pieces, as one read would reserve the whole limit."""
    content = bytearray()
    with path.open("rb") as file:
        while max(path.stat().st_size, len(content)) <= limit:
            if not (piece := file.read(1 << 20)):
                return bytes(content)
            content += piece
    return None


@contextlib.contextmanager
def temporary_file(name: str, content: bytes) -> Iterator[Path]:
    """Executable, and alone in its directory."""
    with tempfile.TemporaryDirectory(prefix="pkm4-") as directory:
        (path := Path(directory, name)).write_bytes(content)
        path.chmod(0o700)
        yield path


def write_tree(top: Path, files: Mapping[Path, bytes]) -> None:
    """New files only. All of them are written or none, not even the directories above them."""
    try:
        with contextlib.ExitStack() as undo:
            for path, content in ((top / name, content) for name, content in files.items()):
                for parent in reversed(path.parents):
                    if not parent.is_dir():
                        parent.mkdir()
                        undo.callback(parent.rmdir)
                with path.open("xb") as file:
                    undo.callback(path.unlink)
                    file.write(content)
            undo.pop_all()
    except OSError as error:
        raise Failure(f"cannot make {top}: {error.strerror}; nothing was created") from None


def text_of(raw: bytes, errors: str = "replace") -> str:
    """PowerShell's redirection writes UTF-16, with a byte-order mark."""
    is_wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return raw.decode("utf-16" if is_wide else "utf-8-sig", errors)
