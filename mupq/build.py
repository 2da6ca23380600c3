"""Runs the Makefile in a build folder of its own for each configuration."""

import functools
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mupq import paths, process
from mupq.catalog import Folder, printable
from mupq.errors import Failure, Fatal, TooBig, UsageError
from mupq.image import Image
from mupq.locking import locked
from mupq.records import Size

SHOWN_LINES = 40


def _from_environment(name: str, usual: str = "") -> Callable[[], str]:
    return lambda: os.environ.get(name) or usual


@dataclass(frozen=True)
class Config:
    board: str = "stm32f4discovery"  # make's PLATFORM, or "host"
    opt: str = "speed"
    lto: bool = False
    aio: bool = True
    stack: str = "sram1"
    cross_prefix: str = field(default_factory=_from_environment("CROSS_PREFIX", "arm-none-eabi"))
    host_cc: str = field(default_factory=_from_environment("HOST_CC", "cc"))
    cflags: str = field(default_factory=_from_environment("EXTRA_CFLAGS"))
    host_cflags: str = field(default_factory=_from_environment("EXTRA_HOST_CFLAGS"))
    opencm3: str = field(default_factory=_from_environment("OPENCM3_DIR"))

    def variables(self) -> dict[str, str]:
        """All of them, so that none comes from the environment unseen."""
        return {
            "PLATFORM": "stm32f4discovery" if self.board == "host" else self.board,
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
        process.require(config.host_cc if config.board == "host" else self._tool("gcc"))
        if config.opencm3 and not Path(config.opencm3, "lib/libopencm3_stm32f4.a").exists():
            raise UsageError(f"OPENCM3_DIR={config.opencm3} has no lib/libopencm3_stm32f4.a")

    def _tool(self, name: str) -> str:
        return f"{self.config.cross_prefix}-{name}"

    def _make(self, staged: str, targets: Sequence[str]) -> process.Finished:
        """The lock must be held."""
        for name in ("Makefile", "common"):
            _link(self.root / name, paths.SOURCES / name)
        if self.config.opencm3:
            _link(self.root / "libopencm3", Path(self.config.opencm3).resolve())
        variables = self.config.variables() | {"IMPLEMENTATION_PATH": staged}
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("MAKE", "MFLAGS"))}
        command = ["make", "--no-print-directory", "-Otarget", f"-j{os.cpu_count() or 1}"]
        command += [*(f"{name}={value}" for name, value in variables.items()), *targets]
        return process.run(command, self.root, kept | {"LC_ALL": "C"})

    def _build(self, folder: Folder, patterns: Sequence[str]) -> list[Path]:
        """The lock must be held, and stay so until the files have been read."""
        _check_sources(folder)
        parts = map(paths.safe_name, folder.path.parts[-3:])
        staged = Path(folder.prefix, *parts)
        _link(self.root / staged, folder.path)
        _link(self.root / "mk", folder.top / "mk")
        targets = [pattern.format("_".join(staged.parts)) for pattern in patterns]
        made = self._make(str(staged), targets)
        progress = re.compile(r"  (obj|elf|bin-host)/\S+$|make(\[\d+\])?: \*\*\* (\[|Waiting)")
        lines = [line for line in made.text.splitlines() if not progress.match(line)]
        if made.status != 0:
            raise self._too_big(made.text) or Failure(f"it does not build:\n{_shortened(lines)}")
        if lines:
            self.warn(f"{folder}:\n{_shortened(lines)}")
        return [self.root / target for target in targets]

    def _too_big(self, log: str) -> TooBig | None:
        script = paths.SOURCES / "common" / "hal" / f"{self.config.board}.ld"
        causes = []
        for region, excess in dict(re.findall(r"region `(\w+)' overflowed by (\d+)", log)).items():
            if size := re.search(rf"{region} *:.*LENGTH = (\d+)([KM])", script.read_text()):
                room = int(size[1]) << (10 if size[2] == "K" else 20)
                name = region.replace("ram", "RAM")
                causes.append(f"{room + int(excess)} bytes of {name} needed, {room} available")
        return TooBig(f"it does not fit the board: {'; '.join(causes)}") if causes else None

    def images(self, folder: Folder, *kinds: str) -> list[Image]:
        pattern = "bin-host/{{}}_{}" if self.config.board == "host" else "elf/{{}}_{}.elf"
        with locked(self.root):
            files = self._build(folder, [pattern.format(kind) for kind in kinds])
            return [Image(file.read_bytes(), self.config.cross_prefix) for file in files]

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
            (elf,) = self._build(folder, ["elf/{}_linked.elf"])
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
