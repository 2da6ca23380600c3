"""Runs the Makefile in a build folder of its own for each configuration."""

import functools
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mupq import paths, process, targets
from mupq.catalog import Folder, printable
from mupq.errors import Failure, Fatal, TooBig, UsageError
from mupq.image import Image
from mupq.locking import locked
from mupq.records import Size
from mupq.targets import Target

SHOWN_LINES = 40


def _from_environment(name: str, usual: str = "") -> Callable[[], str]:
    return lambda: os.environ.get(name) or usual


@dataclass(frozen=True)
class Config:
    board: str = targets.USUAL_BOARD  # a folder under common/boards/
    opt: str = "speed"
    lto: bool = False
    aio: bool = True
    stack: str = ""  # by default the board's usual memory
    cross_prefix: str = field(default_factory=_from_environment("CROSS_PREFIX"))
    host_cc: str = field(default_factory=_from_environment("HOST_CC", "cc"))
    cflags: str = field(default_factory=_from_environment("EXTRA_CFLAGS"))
    host_cflags: str = field(default_factory=_from_environment("EXTRA_HOST_CFLAGS"))
    opencm3: str = field(default_factory=_from_environment("OPENCM3_DIR"))

    def __post_init__(self) -> None:
        target = self.target
        settled = {
            "stack": self.stack or next(iter(target.stacks), ""),
            "cross_prefix": self.cross_prefix or target.processor.tool_prefix,
            "opencm3": self.opencm3 if target.opencm3 else "",
        }
        for name, value in settled.items():
            object.__setattr__(self, name, value)

    @property
    def target(self) -> Target:
        return targets.board(self.board)

    @property
    def compiler(self) -> str:
        return f"{self.cross_prefix}-gcc" if self.target.processor.tool_prefix else self.host_cc

    def variables(self) -> dict[str, str]:
        """All of them, so that none comes from the environment unseen."""
        return {
            "PLATFORM": self.target.platforms[0],
            "DEBUG": str(int(self.opt == "debug")),
            "OPT_SIZE": str(int(self.opt == "size")),
            "LTO": str(int(self.lto)),
            "AIO": str(int(self.aio)),
            "STACK": self.stack,
            "CROSS_PREFIX": self.cross_prefix,
            "HOST_CC": self.host_cc,
            "EXTRA_CFLAGS": self.cflags,
            "EXTRA_HOST_CFLAGS": self.host_cflags,
            "OPENCM3_DIR": "libopencm3" if self.opencm3 else "",
            "MUPQ_ITERATIONS": "1",
            "MUPQ_NAMESPACE": "",
            "Q": "@",
        }


def _link(link: Path, target: Path) -> None:
    if not (link.is_symlink() and link.readlink() == target):
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(target)


def _check_sources(folder: Folder) -> None:
    for path in folder.path.iterdir():
        if path.suffix in (".c", ".s", ".S") and not path.name.startswith("."):
            if not re.fullmatch(r"[A-Za-z0-9_.+-]+", path.name):
                raise Failure(f"rename '{printable(path.name)}': make takes only A-Z a-z 0-9 _.+-")
            if not path.exists():
                raise Failure(f"{path.name} is a link to {path.readlink()}, which does not exist")
    if not (folder.path / "api.h").exists():
        raise Failure(f"{printable(str(folder.path))} has no api.h")


def _shortened(lines: Sequence[str]) -> str:
    """Errors come before warnings where there is no room for both."""
    first = next((k for k, line in enumerate(lines) if re.search(r"\b[Ee]rror:", line)), 0)
    start = max(first - 3, 0) if len(lines) > SHOWN_LINES else 0
    shown = [line[:400] for line in lines[start : start + SHOWN_LINES]]
    rest = len(lines) - len(shown)
    return "\n".join(shown + [f"(and {rest} more lines)"] * bool(rest))


class Builder:
    def __init__(self, config: Config, warn: Callable[[str], None] = lambda _: None) -> None:
        self.config, self.warn = config, warn
        self.root = paths.build_root() / f"{config.board}-{paths.short_digest(repr(config))}"
        self.target = config.target
        process.require(config.compiler, self.target.processor.packages)
        if config.opencm3 and not Path(config.opencm3, self.target.opencm3).exists():
            raise UsageError(f"OPENCM3_DIR={config.opencm3} has no {self.target.opencm3}")

    def _tool(self, name: str) -> str:
        return f"{self.config.cross_prefix}-{name}"

    def _make(self, staged: str, goals: Sequence[str]) -> process.Finished:
        """The lock must be held."""
        for name in ("Makefile", "common"):
            _link(self.root / name, paths.SOURCES / name)
        if self.config.opencm3:
            _link(self.root / "libopencm3", Path(self.config.opencm3).resolve())
        variables = self.config.variables() | {"IMPLEMENTATION_PATH": staged}
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("MAKE", "MFLAGS"))}
        command = ["make", "--no-print-directory", "-Otarget", f"-j{os.cpu_count() or 1}"]
        command += [*(f"{name}={value}" for name, value in variables.items()), *goals]
        return process.run(command, self.root, kept | {"LC_ALL": "C"})

    def _build(self, folder: Folder, kinds: Sequence[str]) -> list[Path]:
        """The lock must be held, and stay so until the files have been read."""
        _check_sources(folder)
        parts = map(paths.safe_name, folder.path.parts[-3:])
        staged = Path(folder.prefix, *parts)
        _link(self.root / staged, folder.path)
        _link(self.root / "mk", folder.top / "mk")
        name = "_".join(staged.parts)
        goals = [self.target.processor.image.format(name=name, kind=kind) for kind in kinds]
        made, files = self._make(str(staged), goals), [self.root / goal for goal in goals]
        progress = re.compile(r"  (obj|elf|bin-host)/\S+$|make(\[\d+\])?: \*\*\* (\[|Waiting)")
        lines = [line for line in made.text.splitlines() if not progress.match(line)]
        if made.status != 0:
            raise self._too_big(made.text, files) or Failure(
                f"it does not build:\n{_shortened(lines)}"
            )
        if lines:
            self.warn(f"{folder}:\n{_shortened(lines)}")
        return files

    def _too_big(self, log: str, files: Sequence[Path]) -> TooBig | None:
        """The linker's map has the size of each region, as this build's options make it."""
        maps = (file.with_name(f"{file.name}.map") for file in files)
        regions = "".join(file.read_text(errors="replace") for file in maps if file.exists())
        causes = []
        for region, excess in dict(re.findall(r"region `(\w+)' overflowed by (\d+)", log)).items():
            if size := re.search(rf"(?m)^{region} +0x\w+ +0x(\w+)", regions):
                room, name = int(size[1], 16), region.replace("ram", "RAM")
                causes.append(f"{room + int(excess)} bytes of {name} needed, {room} available")
        advice = targets.roomier(self.target)
        return TooBig(f"it does not fit the board: {'; '.join(causes)}{advice}") if causes else None

    def images(self, folder: Folder, *kinds: str) -> list[Image]:
        with locked(self.root):
            files = self._build(folder, kinds)
            return [Image(f.read_bytes(), self.config.cross_prefix, self.target) for f in files]

    def image(self, folder: Folder, kind: str) -> Image:
        return self.images(folder, kind)[0]

    def size(self, folder: Folder) -> Size:
        def totals(file: Path) -> list[int]:
            listing = process.run([self._tool("size"), "--totals", str(file)])
            if listing.status != 0:
                raise Failure(listing.text)
            return [int(word) for word in listing.text.splitlines()[-1].split()[:3]]

        with locked(self.root):
            # The archive is made on the way, so that a config.mk's flags for elf/ reach it too.
            (elf,) = self._build(folder, ["linked"])
            archive = self.root / "obj" / f"lib{elf.name.removesuffix('_linked.elf')}.a"
            own, linked = totals(archive), totals(elf)
        return Size(own[0], own[1], own[2], linked=linked[0] + linked[1])

    @functools.cached_property
    def toolchain(self) -> tuple[str, tuple[str, ...]]:
        """The compiler's name and version, and the flags that shape the code."""
        with locked(self.root):
            described = self._make("none/none/none", ["describe"])
        if described.status != 0:
            raise Fatal(f"make does not run:\n{described.text}")
        compiler, flags = described.text.splitlines()[-2:]
        return compiler, tuple(flags.split())
