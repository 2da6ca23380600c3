"""Which folders there are, and which a command means."""

import difflib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

import msgspec

from mupq.catalog import targets
from mupq.catalog.primitives import OPERATIONS
from mupq.catalog.published import Published
from mupq.catalog.settings import PREFIXES, REFERENCES, read_toml
from mupq.catalog.targets import Processor
from mupq.catalog.waivers import WAIVERS
from mupq.errors import Failure, UsageError
from mupq.system import paths

GENERATORS = ("aes", "shake256")  # of known answers: NIST's, and HQC's
CAUTION = re.compile(
    r"\b(broken|insecure|unsafe|weak|too short|no security|non-?standard|deprecated|experimental"
    r"|unconfirmed|placeholder|benchmark|CPA only)\b",
    re.IGNORECASE,
)

Digest = Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$")]


def is_deployable(stated: bool | None, security: str) -> bool:
    """Where nobody has stated it, the words about the scheme's security decide."""
    return not CAUTION.search(security) if stated is None else stated


class KnownAnswers(msgspec.Struct, forbid_unknown_fields=True):
    first: Digest | None = None
    all: Digest | None = None
    generator: str = "aes"

    def __post_init__(self) -> None:
        if self.generator not in GENERATORS:
            raise ValueError(f"generator must be {' or '.join(GENERATORS)}")


class Scheme(msgspec.Struct, forbid_unknown_fields=True):
    """scheme.toml"""

    title: str = ""
    security: str = ""
    deployable: bool | None = None  # false if it is broken, obsolete or not a standard
    ind_cca: bool = False
    iterations: Annotated[int, msgspec.Meta(ge=1, le=1_000_000)] = 1
    known_answers: KnownAnswers = msgspec.field(default_factory=KnownAnswers)
    published: list[Published] = []
    parts: dict[str, dict[str, float]] = {}  # by source and name, for the manual's tables
    stored_key: str = ""  # a file beside it
    malleable: bool = False
    fixed_key: bool = False
    ignore_return: bool = False
    keeps_state: bool = False
    unchecked_length: bool = False
    other_answers: bool = False
    no_digests: bool = False
    no_context: bool = False
    no_prehash: bool = False
    no_external_mu: bool = False
    no_internal: bool = False
    no_key_checks: bool = False
    no_long_messages: bool = False

    def __post_init__(self) -> None:
        self.deployable = is_deployable(self.deployable, self.security)
        if not (self.deployable or self.security):
            self.security = "not for deployment"

    @property
    def waived(self) -> frozenset[str]:
        return frozenset(name for name in WAIVERS if getattr(self, name))


class _StoredKey(msgspec.Struct, forbid_unknown_fields=True):
    pk: str
    sk: str


def printable(name: str) -> str:
    text = os.fsencode(name).decode(errors="replace")
    return "".join(c if c.isprintable() else "\N{REPLACEMENT CHARACTER}" for c in text)


@dataclass(frozen=True)
class Folder:
    """.../<primitive>/<scheme>/<implementation>. Links in the path are not followed."""

    path: Path
    origin: str = field(default="", compare=False)  # tells it from others of the same name

    @property
    def primitive(self) -> str:
        return self.path.parent.parent.name

    @property
    def scheme(self) -> str:
        return printable(self.path.parent.name)

    @property
    def implementation(self) -> str:
        return printable(self.path.name)

    @property
    def variant(self) -> str:
        return self.implementation + (f" ({self.origin})" if self.origin else "")

    @property
    def prefix(self) -> str:
        top = self.path.parents[2].as_posix()
        return next(prefix for prefix in PREFIXES if not prefix or top.endswith(f"/{prefix}"))

    @property
    def top(self) -> Path:
        """Of the checkout that it is in."""
        return self.path.parents[2 + len(Path(self.prefix).parts)]

    @property
    def is_portable(self) -> bool:
        return self.path.name in REFERENCES

    @property
    def processor(self) -> Processor | None:
        """None for portable C, and for a processor that pkm4 does not know."""
        return None if self.is_portable else targets.processor_of(self.path.name)

    def __str__(self) -> str:
        return str(Path(self.prefix, self.primitive, self.scheme, self.variant))

    def about(self) -> Scheme:
        return read_toml(self.path.parent / "scheme.toml", Scheme)

    def shipped_scheme(self) -> Scheme:
        """What pkm4 says of its own scheme of that name, if it has one."""
        scheme = Path(self.primitive, self.path.parent.name)
        return read_toml(paths.SOURCES / scheme / "scheme.toml", Scheme)

    def stored_key(self) -> tuple[bytes, ...]:
        """pk and sk, if the scheme names a file with them."""
        if not (name := self.about().stored_key):
            return ()
        if not (file := self.path.parent / name).is_file():
            raise Failure(f"{file}, which scheme.toml names as stored_key, does not exist")
        key = read_toml(file, _StoredKey)
        try:
            return bytes.fromhex(key.pk), bytes.fromhex(key.sk)
        except ValueError:
            raise Failure(f"{file}: pk and sk must be bytes in hexadecimal") from None

    def variable_time(self) -> dict[str, str]:
        """The functions that it declares, each with its reason."""
        file = self.path / "variable-time.toml"
        declared = read_toml(file, dict[str, str])
        for function, reason in declared.items():
            if not reason.strip():
                raise Failure(f"{file}: {function} is declared without a reason")
        return declared

    def reference(self) -> "Folder | None":
        """The scheme's portable implementation, beside this one or in pqm4's other places."""
        scheme = Path(self.primitive, self.path.parent.name)
        elsewhere = [self.top / prefix / scheme for prefix in PREFIXES]
        for home in (self.path.parent, *elsewhere, paths.SOURCES / scheme):
            for name in REFERENCES:
                if (home / name).is_dir():
                    return Folder(home / name)
        return None


def _children(parent: Path) -> list[Path]:
    found = parent.iterdir() if parent.is_dir() else ()
    return sorted(path for path in found if path.is_dir() and not path.name.startswith("."))


def is_foreign(name: str) -> bool:
    """Whether a folder of that name is for a processor that pkm4 does not know."""
    return name not in REFERENCES and not targets.processor_of(name)


def _in_scheme(scheme: Path) -> Iterator[Folder]:
    return (Folder(path) for path in _children(scheme) if not is_foreign(path.name))


def under(top: Path) -> list[Folder]:
    roots = (top / prefix / primitive for prefix in reversed(PREFIXES) for primitive in OPERATIONS)
    return [folder for root in roots for scheme in _children(root) for folder in _in_scheme(scheme)]


def discover() -> list[Folder]:
    """The shipped folders and those under the current one, which win where both have a name."""
    found = (folder for top in (paths.SOURCES, Path.cwd()) for folder in under(top))
    return list({str(folder): folder for folder in found}.values())


def _names(folder: Folder) -> set[str]:
    full, short = str(folder), f"{folder.scheme}/{folder.implementation}"
    return {folder.scheme, short, full, full.rpartition("/")[0]}


def _meant(word: str, known: Sequence[Folder]) -> list[Folder]:
    if named := [folder for folder in known if printable(word).rstrip("/") in _names(folder)]:
        return named
    path = Path(os.path.abspath(word))  # noqa: PTH100 (a link's own name is the folder's name)
    if word and os.path.isdir(path):  # noqa: PTH112 (this one takes any name without raising)
        if path.parent.parent.name in OPERATIONS:
            return [Folder(path)]
        if path.parent.name in OPERATIONS and (inside := list(_in_scheme(path))):
            return inside
        if "/" in word:
            raise UsageError(
                f"{printable(word)} is not <primitive>/<scheme>/<implementation>, "
                f"where the primitive is one of {', '.join(OPERATIONS)}"
            )
    nearest = difflib.get_close_matches(word, sorted({n for f in known for n in _names(f)}), 1, 0.4)
    advice = f"did you mean {nearest[0]}?" if nearest else "--list shows all folders"
    raise UsageError(f"no scheme or folder is called '{printable(word)}'; {advice}")


def is_named(folder: Folder, words: Iterable[str]) -> bool:
    """Whether one of the words means this very folder, and not just its scheme."""
    return any(Path(word).name == folder.path.name or word == "." for word in words)


def told_apart(folders: Sequence[Folder]) -> list[Folder]:
    """Folders of one name each get the part of their path that the others lack."""
    tops: dict[tuple[str, ...], list[Path]] = {}
    for folder in folders:
        tops.setdefault(folder.path.parts[-3:], []).append(folder.path.parents[2])
    shared = {name: os.path.commonpath(some) for name, some in tops.items() if len(some) > 1}

    def origin(folder: Folder) -> str:
        top, common = folder.path.parents[2], shared.get(folder.path.parts[-3:])
        return printable(str(top.relative_to(common)) if common else "")

    return [replace(folder, origin=origin(folder)) for folder in folders]


def select(words: Iterable[str], exclude: bool = False) -> list[Folder]:
    known = discover()
    meant = list(dict.fromkeys(folder for word in words for folder in _meant(word, known)))
    return [folder for folder in known if folder not in meant] if exclude or not meant else meant
