"""The common code of another checkout, such as pqm4 or a fork of it."""

import re
from pathlib import Path

from mupq.catalog import Folder
from mupq.system import paths

SOURCES = (".c", ".s", ".S")
# The HAL and the generator belong to the board, and the markers to the constant-time check.
ALWAYS_OURS = re.compile(r"hal\.h|hal.*\.[csS]|.*randombytes.*|crypto_declassify\.h")
PROGRAM = re.compile(rb"(?m)^\s*(int|void)\s+main\s*\(")


def directories(folder: Folder) -> list[Path]:
    """The processor's first, then the portable one. A checkout of pkm4 has neither."""
    if (folder.top / "common" / "harness" / "harness.h").exists():
        return []
    return [path for name in ("common", "mupq/common") if (path := folder.top / name).is_dir()]


def _is_wanted(path: Path, portable: bool) -> bool:
    if ALWAYS_OURS.fullmatch(path.name) or path.name != paths.safe_name(path.name):
        return False
    if path.suffix in SOURCES and path.is_file():
        return not (portable and path.suffix != ".c") and not PROGRAM.search(path.read_bytes())
    return path.exists()


def files(folder: Folder, portable: bool = False) -> dict[str, Path]:
    """By name. Of two versions of a source, such as keccakf1600.S and keccakf1600.c, the
    processor's is taken, unless the build is `portable`."""
    chosen: dict[str, Path] = {}
    for directory in directories(folder)[:: -1 if portable else 1]:
        taken = {path.stem for path in chosen.values() if path.suffix in SOURCES}
        for path in sorted(directory.iterdir()):
            is_second = path.suffix in SOURCES and path.stem in taken
            if not is_second and _is_wanted(path, portable):
                chosen.setdefault(path.name, path)
    return chosen


def lacking_headers(folder: Folder, log: str) -> set[Path]:
    """The sources that failed to compile for want of a header, if the submodule that would have it
    is not checked out."""
    if any((folder.top / "mupq" / "common").glob("*")):
        return set()
    # Make ends each command's output with a line that names the object.
    parts = re.split(r"\*\*\* \[.*/checkout-\w+/([^/\]]+)\.o\] Error", log)
    ends = zip(parts[::2], parts[1::2], strict=False)
    failed = [name for said, name in ends if re.search("fatal error: .*(No such|not found)", said)]
    return {path for name, path in files(folder).items() if name in failed}


def digest(folder: Folder) -> str:
    chosen = files(folder)
    return paths.tree_digest(*chosen.values()) if chosen else ""


def warning(folder: Folder, common: str) -> str:
    sources = [name for name in files(folder) if Path(name).suffix in SOURCES]
    if common != "checkout" and sources:
        return (
            f"the common code of {folder.top} is not used. pkm4's Keccak, SHA-2 and AES take its "
            "place, so figures differ from that checkout's own; --common checkout uses it"
        )
    if any(name.startswith("keccakf1600.") for name in sources) and "fips202.c" not in sources:
        return (
            f"{folder.top} has no fips202.c (is its mupq submodule checked out?), so pkm4's SHA-3 "
            "and Keccak are used"
        )
    return ""
