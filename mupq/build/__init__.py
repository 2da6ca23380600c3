"""Runs the Makefile in a build folder of its own for each configuration."""

import contextlib
import functools
import os
import re
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from mupq.build import checkout, failures, layout
from mupq.build.image import Image
from mupq.catalog import Folder, printable, settings, targets
from mupq.catalog.targets import Target
from mupq.errors import Failure, Fatal, ForAnotherSystem, Unfit, UsageError
from mupq.records import Size
from mupq.system import paths, process
from mupq.system.locking import locked

SYMMETRIC = Path("common/symmetric")
API_CALLS = paths.SOURCES / "common/harness/api.c"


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
    toolchain: str = "gcc"  # or clang
    float_abi: str = "hard"
    common: str = "pkm4"  # or checkout: that of each folder's own
    clang: str = field(default_factory=_from_environment("CLANG", "clang"))
    keys: str = ""  # the spare bank, to have the harness's buffers there
    frugal: bool = False  # the harness saves RAM, at a cost in time

    def __post_init__(self) -> None:
        target = self.target
        prefix = target.processor.tool_prefix
        is_usual = prefix == targets.usual().processor.tool_prefix  # CROSS_PREFIX is for that one
        chosen = {
            "stack": self.stack or next(iter(target.stacks), ""),
            "cross_prefix": (self.cross_prefix if is_usual or not prefix else "") or prefix,
            "opencm3": self.opencm3 if target.opencm3 else "",
        }
        if self.toolchain == "clang" and not target.processor.tool_prefix:
            chosen["host_cc"] = self.clang
        for name, value in chosen.items():
            object.__setattr__(self, name, value)

    @property
    def target(self) -> Target:
        return targets.board(self.board)

    @property
    def compiler(self) -> str:
        return f"{self.cross_prefix}-gcc" if self.target.processor.tool_prefix else self.host_cc

    def roomier(self) -> list["Config"]:
        """The layouts that leave a folder more RAM, those that change least about its run first."""
        target = self.target
        larger = replace(self, stack=target.larger_stack or self.stack)
        layouts = [
            replace(larger, keys=keys, frugal=frugal)
            for frugal in ((False, True) if target.stacks else ())
            for keys in dict.fromkeys(("", target.spare))
        ]
        return layouts[layouts.index(self) + 1 :] if self in layouts else layouts

    def variables(self) -> dict[str, str]:
        """All of them, so that none comes from the environment unseen."""
        return {
            "PLATFORM": self.target.platforms[0],
            "SETTINGS": settings.for_make(self.target.platforms[0]),
            "DEBUG": str(int(self.opt == "debug")),
            "OPT_SIZE": str(int(self.opt == "size")),
            "LTO": str(int(self.lto)),
            "AIO": str(int(self.aio)),
            "STACK": self.stack,
            "KEYS": self.keys,
            "FRUGAL": str(int(self.frugal)),
            "CROSS_PREFIX": self.cross_prefix,
            "HOST_CC": self.host_cc,
            "EXTRA_CFLAGS": self.cflags,
            "EXTRA_HOST_CFLAGS": self.host_cflags,
            "OPENCM3_DIR": "libopencm3" if self.opencm3 else "",
            "TOOLCHAIN": self.toolchain,
            "CLANG": self.clang,
            "FLOAT_ABI": self.float_abi,
            "OTHER_COMMON": "",
            "WANTED": "",
            "MISSING": "",
            "MUPQ_ITERATIONS": "1",
            "MUPQ_NAMESPACE": "",
            "Q": "@",
        }


def _link(link: Path, target: Path) -> None:
    if not (link.is_symlink() and link.readlink() == target):
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(target)


def _staged(folder: Folder) -> Path:
    return Path(folder.prefix, folder.primitive, *map(paths.safe_name, folder.path.parts[-2:]))


def make_name(folder: Folder) -> str:
    return "_".join(_staged(folder).parts)


@functools.cache
def _make_options() -> list[str]:
    """The make 3.81 of macOS cannot keep the output of its jobs apart."""
    grouped = ["-Otarget"] if "--output-sync" in process.run(["make", "--help"]).text else []
    return ["--no-print-directory", *grouped, f"-j{os.cpu_count() or 1}"]


class Builder:
    def __init__(self, config: Config, warn: Callable[[str], None] = lambda _: None) -> None:
        self.config, self.warn = config, warn
        code = replace(config, stack="", keys="", frugal=False)  # all layouts share their objects
        self.root = paths.build_root() / f"{config.board}-{paths.short_digest(repr(code))}"
        self.target = config.target
        self._left_out = set[Path]()  # sources of a checkout that cannot be compiled
        process.require(config.compiler, self.target.processor.packages)
        for tool in self.target.processor.tools:
            process.require(tool, self.target.processor.packages)
        processor = self.target.processor
        if config.toolchain == "clang" and processor.tool_prefix and not processor.has_clang:
            raise UsageError(f"--compiler clang is not supported for {self.target.title}")
        if config.toolchain == "clang":
            process.require(config.clang, "clang")
            if config.lto and self.target.processor.tool_prefix:
                raise UsageError("--lto does not work with --compiler clang: GCC links the image")
        if config.opencm3 and config.float_abi == "soft":
            raise UsageError("libopencm3 is built for the FPU; unset OPENCM3_DIR for soft float")
        if config.opencm3 and not Path(config.opencm3, self.target.opencm3).exists():
            raise UsageError(f"OPENCM3_DIR={config.opencm3} has no {self.target.opencm3}")

    def _tool(self, name: str) -> str:
        return f"{self.config.cross_prefix}-{name}"

    def _make(self, staged: str, goals: Sequence[str], **more: str) -> process.Finished:
        """The lock must be held."""
        for name in ("Makefile", "common"):
            _link(self.root / name, paths.SOURCES / name)
        if self.config.opencm3:
            _link(self.root / "libopencm3", Path(self.config.opencm3).resolve())
        variables = self.config.variables() | {"IMPLEMENTATION_PATH": staged} | more
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("MAKE", "MFLAGS"))}
        command = ["make", *_make_options(), *(f"{k}={value}" for k, value in variables.items())]
        return process.run(
            [*command, *goals], self.root, kept | {"LC_ALL": "C", "PYTHON": sys.executable}
        )

    def _stage_common(self, folder: Folder) -> str:
        """Links the checkout's common code into one directory, and gives its name."""
        is_portable = not self.target.flash
        files = checkout.files(folder, is_portable) if self.config.common == "checkout" else {}
        files = {name: path for name, path in files.items() if path not in self._left_out}
        staged = f"checkout-{paths.short_digest(str(folder.top))}"
        for link in (self.root / staged).glob("*"):
            if link.name not in files:
                link.unlink()
        for name, path in files.items():
            _link(self.root / staged / name, path)
        return staged if files else ""

    def _try(
        self, folder: Folder, kinds: Sequence[str], **more: str
    ) -> tuple[process.Finished, list[Path]]:
        failures.check_sources(folder)
        staged = _staged(folder)
        _link(self.root / staged, folder.path)
        _link(self.root / "mk", folder.top / "mk")
        name = make_name(folder)
        goals = [self.target.processor.image.format(name=name, kind=kind) for kind in kinds]
        while True:
            made = self._make(str(staged), goals, OTHER_COMMON=self._stage_common(folder), **more)
            if not (lacking := checkout.lacking_headers(folder, made.text) - self._left_out):
                break
            self._left_out |= lacking
            names = ", ".join(sorted(path.name for path in lacking))
            self.warn(f"warning: left out {names} of {folder.top}, for want of its mupq submodule")
        return made, [self.root / goal for goal in goals]

    def _judge(self, folder: Folder, made: process.Finished, files: Sequence[Path]) -> None:
        log, said = made.text, failures.said(made.text)
        if made.status != 0:
            if self.config.float_abi == "soft" and failures.NEEDS_FPU.search(log):
                raise Unfit("it needs the FPU, so it cannot be built with --float-abi soft")
            failures.check_script(log, self.target)
            advice = failures.advice(folder, log, self.config.common)
            if self.target.linux and folder.processor and folder.top != paths.SOURCES:
                raise ForAnotherSystem(f"it does not build for {self.target.title}:\n{said}")
            failure = Failure(
                "\n".join([f"{self._mismatch(folder)}it does not build:", said, *advice])
            )
            raise failures.too_big(log, files, self.target) or failure
        if said:
            self.warn(f"{folder}:\n{said}")

    def _mismatch(self, folder: Folder) -> str:
        named, own = folder.processor, self.target.processor
        if named and own.tool_prefix and named.tool_prefix != own.tool_prefix:
            return f"its name says that it is for the {named.title}, and for the {own.title} "
        return ""

    def _build(self, folder: Folder, kinds: Sequence[str], **more: str) -> list[Path]:
        """The lock must be held, and stay so until the files have been read."""
        if not (folder.path / "api.h").exists():
            failures.check_sources(folder)
            raise Failure(f"{printable(str(folder.path))} has no api.h")
        made, files = self._try(folder, kinds, **more)
        self._judge(folder, made, files)
        return files

    def _call_image(self, folder: Folder, **more: str) -> tuple[Image, str]:
        """What it uses and nothing defines does not stop the build, and faults if it is reached.
        Also gives those names. The lock must be held."""
        made, files = self._try(folder, ["call"], **more)
        if missing := " ".join(sorted(failures.undefined(made.text) - set(layout.SYMBOLS))):
            made, files = self._try(folder, ["call"], MISSING=missing, **more)
        self._judge(folder, made, files)
        return self._image(files[0]), missing

    def _image(self, file: Path) -> Image:
        image = Image(file.read_bytes(), self.config.cross_prefix, self.target)
        if "__flash_end" in image.symbols:  # it was linked with the board's script
            layout.check(image)
        return image

    def callable_image(self, folder: Folder, wanted: Collection[str] = ()) -> Image:
        """Of any directory of sources, with the `wanted` functions of the libraries besides."""
        names = " ".join(name for name in wanted if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name))
        with locked(self.root):
            image, missing = self._call_image(folder, WANTED=names)
        if missing:
            said = f"warning: nothing defines {missing}; reaching it will cause a fault"
            self.warn(
                "\n".join([said, *failures.advice(folder, "No such file", self.config.common)])
            )
        return image

    def images(self, folder: Folder, *kinds: str, **variables: str) -> list[Image]:
        with locked(self.root):
            images = [self._image(file) for file in self._build(folder, kinds, **variables)]
        failures.check_randombytes(folder, images[0])
        return images

    def image(self, folder: Folder, kind: str) -> Image:
        return self.images(folder, kind)[0]

    def size(self, folder: Folder) -> Size:
        def listing(*arguments: str | Path) -> str:
            if (done := process.run([self._tool("size"), *map(str, arguments)])).status != 0:
                raise Failure(done.text)
            return done.text

        def totals(file: Path) -> list[int]:
            return [int(word) for word in listing("--totals", file).splitlines()[-1].split()[:3]]

        with locked(self.root):
            # The archive is made on the way, so that a config.mk's flags for elf/ reach it too.
            (elf,) = self._build(folder, ["linked"])
            archive = self.root / "obj" / f"lib{elf.name.removesuffix('_linked.elf')}.a"
            (text, data, bss), linked = totals(archive), totals(elf)
            if not self.target.processor.has_constants_in_ram:
                return Size(text, data, bss, linked[0] + linked[1])
            copied = sum(map(int, re.findall(r"(?m)^\.rodata\S*\s+(\d+)", listing("-A", archive))))
        return Size(text - copied, data + copied, bss, linked[0] + linked[1], linked[1] + linked[2])

    @contextlib.contextmanager
    def objects(self, folder: Folder) -> Iterator[dict[Path, Path]]:
        """By source: the folder's objects, those of the symmetric code, and that of API_CALLS."""
        with locked(self.root):
            self._build(folder, ["linked"])
            calls = self.root / "obj" / "plain" / _staged(folder) / "harness" / "api.o"
            yield self._objects(folder) | {API_CALLS: calls}

    def _objects(self, folder: Folder) -> dict[Path, Path]:
        hashes = "small" / SYMMETRIC if folder.implementation == "m4small" else SYMMETRIC
        homes = {folder.path: _staged(folder), paths.SOURCES / SYMMETRIC: hashes}
        made = {
            source: self.root / "obj" / "plain" / staged / f"{source.name}.o"
            for home, staged in homes.items()
            for source in sorted(home.iterdir())
        }
        return {source: file for source, file in made.items() if file.exists()}

    def located(self, folder: Folder, name: str) -> Path:
        """The user's own path of a file that a command of the folder's build names."""
        path = self.root / name
        for link, real in ((_staged(folder), folder.path), ("common", paths.SOURCES / "common")):
            if path.is_relative_to(self.root / link):
                path = real / path.relative_to(self.root / link)
        return Path(os.path.normpath(path))

    def image_from(self, folder: Folder, kind: str, libraries: Sequence[Path]) -> Image:
        """With these archives or objects in place of the folder's own code."""
        staged = {f"libraries/{k}{file.suffix}": file for k, file in enumerate(libraries)}
        instead = {f"{make_name(folder)}_SOURCES": "", "BOARD_LIBRARIES": " ".join(staged)}
        with locked(self.root):
            for name, file in staged.items():
                _link(self.root / name, file)
            made, files = self._try(folder, [kind], **instead)
            self._judge(folder, made, files)
            return self._image(files[0])

    def assembly(self, folder: Folder) -> tuple[Image, dict[Path, bytes]]:
        """An image of the folder without its C, and the objects of all assembly by source."""
        staged = _staged(folder)
        own = " ".join(str(staged / path.name) for path in sorted(folder.path.glob("*.[sS]")))
        only = {f"{make_name(folder)}_SOURCES": own}
        with locked(self.root):
            image, _ = self._call_image(folder, **only)
            made = self._objects(folder).items()
            return image, {source: o.read_bytes() for source, o in made if source.suffix != ".c"}

    @functools.cached_property
    def toolchain(self) -> tuple[str, tuple[str, ...]]:
        """The compiler's name and version, and the flags that shape the code."""
        with locked(self.root):
            described = self._make("none/none/none", ["describe"])
        if described.status != 0:
            raise Fatal(f"make failed:\n{described.text}")
        compiler, flags = described.text.splitlines()[-2:]
        return compiler, tuple(flags.split())
