"""Lays a plan out as files: the sources, the public headers, the build files and a README.

Every source starts by including its macros and the new names of the symbols, so that no build
system can leave them out. It names its includes by their paths in the tree, so that one include
path serves all sources."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from mupq import store
from mupq.build import Builder
from mupq.catalog import Folder
from mupq.errors import Failure
from mupq.export import headers, psa, units
from mupq.export.headers import Header
from mupq.export.plan import PREFIX, RANDOM, Part, Plan
from mupq.export.render import rendered
from mupq.export.units import COMMON, Flags, Unit
from mupq.report import remarks
from mupq.report.results import Result, collect
from mupq.store import digests
from mupq.system import paths, version

PUBLIC, SHARED, NAMES = Path("include"), Path("src/shared"), Path("common/pkm4_names.h")
PROCESSOR, SHA2 = Path("common/pkm4_processor.h"), COMMON / "sha2.h"
PORTABLE_KECCAK = COMMON / "symmetric" / "keccak_portable.c"
TUNED = "PKM4_SYMMETRIC_M4"  # selects the assembly of the hash functions
NO_EXECUTABLE_STACK = b'#elif defined(__linux__)\n    .section .note.GNU-stack, "", %progbits\n'
LICENCE_LINE = re.compile(rb"(\xef\xbb\xbf)?(?P<kept>(/\* SPDX[^\n]*\*/\r?\n)?)")
INLINE_ASSEMBLY = re.compile(rb'\b_*asm_*\b[\w\s]*\((?:"(?:\\.|[^"\\\n])*"|[^";])*;')

FIXED_FILES = (
    "CMakeLists.txt", "Makefile", "README.md", "cortex-m4.cmake", "sources.txt",
    "zephyr/CMakeLists.txt", "zephyr/Kconfig", "zephyr/module.yml",
)  # fmt: skip


@dataclass(frozen=True)
class Group:
    """Sources that are compiled alike."""

    sources: list[Path]
    directories: tuple[Path, ...]
    options: list[str]


def _at_top(text: bytes, lines: bytes) -> bytes:
    return LICENCE_LINE.sub(lambda found: found["kept"] + lines, text, count=1)


def _figures(builder: Builder, part: Part) -> Result | None:
    """Those of benchmarks.md, if they are of this very code with these very flags."""
    folder = part.folder
    now = digests.source_digest(folder), digests.common_digest(builder.target), builder.toolchain[1]
    for result in collect(store.shipped(paths.SOURCES)):
        then = result.conditions
        is_its = result.folder == (folder.primitive, folder.scheme, folder.implementation)
        if is_its and (then.source_digest, then.common_digest, then.flags) == now:
            return result
    return None


def _portable(folder: Folder) -> str:
    scheme = paths.safe_name(folder.scheme)
    others = (Folder(path) for path in sorted(folder.path.parent.iterdir()))
    names = (f"{scheme}/{other.implementation}" for other in others if other.is_portable)
    return next(names, f"a portable folder of {scheme}")


class Tree:
    def __init__(self, builder: Builder, plan: Plan, has_psa: bool = False) -> None:
        self.plan, self.files, self.groups = plan, dict[Path, bytes](), list[Group]()
        self._shared = self._shared_names()
        self._choices = dict[Path, dict[int, str]]()  # what a shared source includes, by folder
        self._add_common()
        for part in plan.parts:
            self._add_part(part)
        for place, choices in self._choices.items():
            self.files[place] = rendered("chosen.h", choices=choices)
        having = [part for part in plan.parts if part.api]
        nist = {p.name: f"{p.folder.primitive if len(having) > 1 else 'api'}.h" for p in having}
        for part in plan.parts:
            for header in part.interface:
                self._publish(part, header, nist[part.name] if header is part.api else "")
        if RANDOM in plan.needs:
            self._forward("randombytes.h", self._copy(COMMON / "randombytes.h"))
            self.files[Path("zephyr/random.c")] = rendered("zephyr/random.c")
        if plan.offers_sha2:
            self.files[PUBLIC / f"{PREFIX}{SHA2.name}"] = headers.prefixed_sha2(
                SHA2.read_bytes(), PREFIX
            )
        if has_psa:
            self.files |= psa.files(plan)
        for licence in (paths.SOURCES / "LICENSE", *(paths.SOURCES / "LICENSES").iterdir()):
            self.files[licence.relative_to(paths.SOURCES)] = licence.read_bytes()
        measured = filter(plan.is_as_measured, plan.parts)
        figures = [result for part in measured if (result := _figures(builder, part))]
        facts = {
            "plan": plan,
            "groups": self.groups,
            "level": builder.toolchain[1][0],
            "nist": nist,
            "has_psa": has_psa,
            "is_random": RANDOM in plan.needs,
            "figures": figures,
            "conditions": figures and remarks.describe(figures[0].setting),
            "version": version.described(),
        }
        for name in FIXED_FILES:
            self.files[Path(name)] = rendered(name, **facts)

    def _shared_names(self) -> set[str]:
        """A file is shared only if every folder that has its name has the same text, so that an
        include finds what it found in the folder. Callers must find all that they include."""
        texts: dict[str, list[bytes]] = {}
        for part in self.plan.parts:
            for file in part.files:
                texts.setdefault(file.name, []).append(file.read_bytes())
        apart = {f.name for p in self.plan.parts for h in p.interface for f in h.files}
        for part in self.plan.parts:
            own = [file for file in part.files if not file.is_relative_to(COMMON)]
            if any(f.parent != part.folder.path or (COMMON / f.name).exists() for f in own):
                apart |= {file.name for file in own}
        alike = {name for name, some in texts.items() if len(some) > 1 and len(set(some)) == 1}
        return {name for name in alike - apart if not name.endswith(".s")}

    def _place(self, path: Path, part: Part | None) -> Path:
        """What a folder includes from outside itself keeps its place relative to the folder."""
        if not part or path.is_relative_to(COMMON):
            return path.relative_to(paths.SOURCES)
        if any(path == header.path for header in part.headers):
            return PUBLIC / path.name
        if path.name in self._shared and path in part.files:
            return SHARED / path.name
        own = (file.parent for file in part.files if not file.is_relative_to(COMMON))
        inner = Path(os.path.relpath(path, os.path.commonpath([part.folder.path, *own])))
        return Path("src", part.name, inner)

    def _with_new_names(self, text: bytes) -> bytes:
        def renamed(word: re.Match[bytes]) -> bytes:
            return self.plan.renamed.get(name := word[0].decode(), name).encode()

        return re.sub(rb"(?:(?<=\\[nt])|(?<![\w.\\]))[A-Za-z_]\w*(?![\w.])", renamed, text)

    def _with_paths(self, text: bytes, file: Path, part: Part) -> bytes:
        """A shared source reaches a folder's own header through one that chooses among them."""
        home = self._place(file, part).parent
        for name, found in units.includes(file, part.calls.flags.directories):
            place = self._place(found, part)
            path = os.path.relpath(place, home)
            if home != SHARED or place.parent in (SHARED, PUBLIC) or found.is_relative_to(COMMON):
                text = headers.with_include(text, name, path)
            else:
                self._choices.setdefault(SHARED / name, {})[self.plan.parts.index(part) + 1] = path
        return text

    def _copy(self, file: Path, part: Part | None = None) -> Path:
        """Symbols are renamed here only where no macro reaches: in text for the assembler."""
        place, text = self._place(file, part), file.read_bytes()
        is_private = not any(file in h.files for p in self.plan.parts for h in p.interface)
        if (
            part
            and is_private
            and not file.is_relative_to(COMMON)
            and file.suffix in (".c", ".h", ".S")
        ):
            text = self._with_paths(text, file, part)
        if file.suffix in (".c", ".h"):
            text = INLINE_ASSEMBLY.sub(lambda found: self._with_new_names(found[0]), text)
        elif file.suffix in (".s", ".i", ".inc"):
            text = self._with_new_names(text)
        declared = (
            pair for p in self.plan.parts for h in p.interface for pair in h.functions.items()
        )
        absent = {name for name, home in declared if home.name == file.name}
        text = headers.without(text, absent - self.plan.defines - {*self.plan.needs, RANDOM})
        if place.parent == PUBLIC and self.files.get(place, text) != text:
            raise Failure(f"two of the folders have different public headers called {file.name}")
        self.files.setdefault(place, text)
        return place

    def _add_units(self, some: Sequence[Unit], part: Part | None, home: Path) -> None:
        """Units with the same flags share a header of macros, which lies in `home`."""
        for number, flags in enumerate(dict.fromkeys(unit.flags for unit in some)):
            settings = home / f"pkm4_{'scheme' if part else 'common'}{number or ''}.h"
            self.files[settings] = rendered(
                "settings.h",
                home=home,
                macros=flags.macros,
                number=self.plan.parts.index(part) + 1 if part else 0,
                includes=[
                    os.path.relpath(file, home)
                    for file in (
                        PROCESSOR,
                        NAMES,
                        *(self._place(file, part) for file in flags.first),
                    )
                ],
            )
            alike = [unit for unit in some if unit.flags == flags]
            sources = [self._source(unit, part, home, settings.name) for unit in alike]
            _, *options = flags.options  # the level of optimisation comes first
            self.groups.append(Group(sources, self._directories(flags, part), options))

    def _source(self, unit: Unit, part: Part | None, home: Path, settings: str) -> Path:
        place = self._place(unit.source, part)
        line = f'#include "{os.path.relpath(home / settings, place.parent)}"\n'.encode()
        compiled = Counter(u.source.name for one in self.plan.parts for u in one.units)
        if part and place.parent == SHARED and compiled[place.name] > 1:
            # A build system compiles a file only once, so each scheme needs one of its own.
            stub = rendered("shared.c", scheme=part.name, settings=settings, name=place.name)
            self.files[home / place.name] = stub
            return home / place.name
        if place.suffix != ".s":
            self.files[place] = _at_top(self.files[place], line)
        return place

    def _directories(self, flags: Flags, part: Part | None) -> tuple[Path, ...]:
        places = [self._place(directory, part) for directory in flags.directories]
        if part:
            places += SHARED, PUBLIC
        inside = (place for place in places if ".." not in place.parts)
        return tuple(p for p in inside if any(p in file.parents for file in self.files))

    def _add_common(self) -> None:
        """Portable folders get the Cortex-M4's hash functions there, and plain C elsewhere."""
        self.files[NAMES] = rendered("names.h", names=self.plan.renamed)
        tuned = [part.folder for part in self.plan.parts if not part.folder.is_portable]
        self.files[PROCESSOR] = rendered(
            "processor.h", macro=TUNED, instead=[*map(_portable, tuned)]
        )
        common = list(self.plan.common)
        if self.plan.is_portable and any(u.source.name.startswith("keccak_") for u in common):
            files = units.closure([PORTABLE_KECCAK], ())
            common.append(Unit(PORTABLE_KECCAK, common[0].flags, files))
        for file in sorted(file for unit in common for file in unit.files):
            self._copy(file)
        for source in (unit.source for unit in common if self.plan.is_portable):
            if source.suffix == ".S" or source.name.startswith("keccak_"):
                test = "ifndef" if source == PORTABLE_KECCAK else "ifdef"
                other = NO_EXECUTABLE_STACK if source.suffix == ".S" else b""
                text = _at_top(source.read_bytes(), f"#{test} {TUNED}\n".encode())
                self.files[self._place(source, None)] = text + other + b"#endif\n"
        self._add_units(common, None, Path("common/symmetric"))

    def _add_part(self, part: Part) -> None:
        notices = (f for f in part.folder.path.glob("LICEN*") if f.is_file())
        for file in sorted({*part.files, *notices}):
            self._copy(file, part)
        self._add_units(part.units, part, self._place(part.folder.path, part))

    def _forward(self, name: str, place: Path, macros: Iterable[object] = ()) -> None:
        if PUBLIC / name != place:
            header = os.path.relpath(place, (PUBLIC / name).parent)
            self.files[PUBLIC / name] = rendered("public.h", macros=macros, header=header)

    def _macros(self, part: Part, files: Iterable[Path], header: Header) -> list[object]:
        """Those with which the folder was compiled, as far as these files use them."""
        code = b" ".join(headers.COMMENT.sub(b"", file.read_bytes()) for file in files)
        words = set(re.findall(r"\w+", code.decode(errors="replace")))
        words |= {name for name, file in header.functions.items() if file in files}
        every = (*part.calls.flags.macros, *self.plan.renamed.items())
        return [(name, text) for name, text in every if name.partition("(")[0] in words]

    def _publish(self, part: Part, header: Header, nist_name: str) -> None:
        """Of the files that a public header includes, only those that it would not find beside
        itself get a name in the public directory."""
        own = [file for file in header.files if not file.is_relative_to(COMMON)]
        place, macros = self._place(header.path, part), self._macros(part, own, header)
        if nist_name:
            self._forward(nist_name, place, macros)
        elif macros:
            self.files[place] = _at_top(self.files[place], rendered("macros.h", macros=macros))
        for file in header.files:
            for name, found in units.includes(file, part.calls.flags.directories):
                beside = Path(os.path.normpath(self._place(file, part).parent / name))
                if found in header.files and beside != (place := self._place(found, part)):
                    self._forward(name, place, self._macros(part, [found], header))
