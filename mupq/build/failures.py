"""Turns what make printed into a failure that names its cause."""

import codecs
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from mupq.build import checkout, layout
from mupq.build.image import Image
from mupq.catalog import Folder, printable, targets
from mupq.catalog.targets import Target
from mupq.errors import Failure, TooBig, TooMuchData

SHOWN_LINES = 40
PROGRESS = re.compile(r"  (obj|elf|bin-host)/\S+$|make(\[\d+\])?: \*\*\* (\[|Waiting)")
# GCC says this of any large link with -flto, whatever the code.
SERIAL = re.compile(r"lto-wrapper: (warning: using serial compilation|note: see the .-flto)")
NEEDS_FPU = re.compile(
    r"needs the FPU|selected (processor|FPU) does not support (`v|instruction)"
    r"|instruction requires:.* (fp|VFP)|uses VFP register arguments"
)
WIDE_RANDOM = re.compile(rb"\brandombytes\s*\([^(),]*,[^(),]*(long\s+long|int64_t)[^(),]*\)\s*;")
LINK_STUB = re.compile(rb"(\.\./)+[\w./+-]+")  # what git writes where it cannot make a link


def check_links(directory: Path) -> None:
    for path in directory.iterdir():
        if path.is_file() and path.stat().st_size < 200 and LINK_STUB.fullmatch(path.read_bytes()):
            raise Failure(
                f"{printable(str(path))} should be a symbolic link, but git wrote it as a text "
                "file; clone again with `git clone -c core.symlinks=true` (on Windows, under WSL)"
            )


def check_sources(folder: Folder) -> None:
    check_links(folder.path)
    for path in folder.path.iterdir():
        if path.suffix in checkout.SOURCES and not path.name.startswith("."):
            if not re.fullmatch(r"[A-Za-z0-9_.+-]+", path.name):
                raise Failure(
                    f"rename '{printable(path.name)}': file names may use only A-Z a-z 0-9 _.+-"
                )
            if not path.exists():
                raise Failure(f"{path.name} is a link to {path.readlink()}, which does not exist")


def check_randombytes(folder: Folder, image: Image) -> None:
    """NIST's declaration passes the length in other registers than ours takes it from."""
    for file in filter(Path.is_file, folder.path.glob("*.[ch]")):
        is_wide = WIDE_RANDOM.search(file.read_bytes()) and image.target.flash
        if is_wide and "plain_randombytes" in image.symbols:
            raise Failure(
                f"{file.name} declares randombytes with a length of 64 bits, and not a size_t; "
                'include "randombytes.h" instead'
            )


def said(log: str) -> str:
    """Without make's progress. Errors come before warnings where there is no room for both."""
    lines = [line for line in log.splitlines() if not (PROGRESS.match(line) or SERIAL.match(line))]
    first = next((k for k, line in enumerate(lines) if re.search(r"\b[Ee]rror:", line)), 0)
    start = max(first - 3, 0) if len(lines) > SHOWN_LINES else 0
    shown = [line[:400] for line in lines[start : start + SHOWN_LINES]]
    if rest := len(lines) - len(shown):
        shown.append(f"(and {rest} more lines)")
    return "\n".join(shown)


def undefined(log: str) -> set[str]:
    return set(re.findall(r"undefined reference to `([A-Za-z_]\w*)'", log))


def check_script(log: str, target: Target) -> None:
    lacking = undefined(log) | set(re.findall(r"undefined symbol `(\w+)' referenced", log))
    if names := ", ".join(name for name in layout.SYMBOLS if name in lacking):
        script = target.folder / "board.ld"
        raise Failure(f"{script} does not define {names}; see docs/platforms/adding-a-board.md")


def too_big(log: str, files: Sequence[Path], target: Target) -> TooBig | None:
    """The linker's map has the size of each region, as this build's options make it."""
    maps = (file.with_name(f"{file.name}.map") for file in files)
    regions = "".join(file.read_text(errors="replace") for file in maps if file.exists())
    causes = []
    for region, excess in dict(re.findall(r"region `(\w+)' overflowed by (\d+)", log)).items():
        if size := re.search(rf"(?m)^{region} +0x\w+ +0x(\w+)", regions):
            room, name = (
                int(size[1], 16),
                region.replace("ram", "RAM").replace("spare", "spare RAM"),
            )
            causes.append(f"{room + int(excess)} bytes of {name} needed, {room} available")
    advice = targets.roomier(target)
    kind = TooBig if any("of flash" in cause for cause in causes) else TooMuchData
    return kind(f"it does not fit the board: {'; '.join(causes)}{advice}") if causes else None


def advice(folder: Folder, log: str, common: str) -> Iterator[str]:
    is_lacking = "No such file" in log or "file not found" in log or bool(undefined(log))
    if is_lacking and common != "checkout" and checkout.files(folder):
        yield f"{folder.top} has common code of its own; --common checkout builds with it"
    for name in dict.fromkeys(re.findall(r"\((\w+)\): Unknown destination type", log)):
        yield f"the assembly that defines {name} lacks the directive `.type {name}, %function`"
    for name in dict.fromkeys(re.findall(r"(?m)([\w.+-]+):1: Error", log)):
        if (path := folder.path / name).is_file() and path.read_bytes().startswith(codecs.BOM_UTF8):
            yield f"{name} begins with a byte-order mark, which the assembler cannot read"
