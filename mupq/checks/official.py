"""Finds the digests of a folder's official known answers."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec
import yaml

from mupq.catalog import Digest, Folder, KnownAnswers
from mupq.catalog.settings import LONGEST_TOML, PREFIXES
from mupq.errors import Failure
from mupq.system import paths

OWN_FILE = "scheme.toml"
PQCLEAN_GENERATORS = {"": "aes", "nist": "aes", "hqc": "shake256"}


@dataclass(frozen=True)
class Official:
    digests: KnownAnswers
    source: str


class _Meta(msgspec.Struct, rename="kebab"):
    nistkat_sha256: Digest | None = None
    nistkat_rng: str = ""


def _from_meta(file: Path) -> KnownAnswers:
    try:
        if (content := paths.read_limited(file, LONGEST_TOML)) is None:
            raise ValueError(f"it is longer than {LONGEST_TOML} bytes")
        # This loader keeps every value as text, even a digest that has only digits.
        meta = msgspec.convert(yaml.load(content, yaml.BaseLoader) or {}, _Meta)
        if meta.nistkat_rng not in PQCLEAN_GENERATORS:
            raise ValueError(f"the generator {meta.nistkat_rng[:30]!r} is not supported")
    except (OSError, ValueError, RecursionError, yaml.YAMLError) as error:
        raise Failure(f"{file}: {error}") from None
    return KnownAnswers(meta.nistkat_sha256, None, PQCLEAN_GENERATORS[meta.nistkat_rng])


def _candidates(folder: Folder) -> Iterator[Official]:
    yield Official(folder.about().known_answers, OWN_FILE)
    scheme = Path(folder.primitive, folder.path.parent.name)
    for home in (folder.path.parent, *(folder.top / prefix / scheme for prefix in PREFIXES)):
        if (file := home / "META.yml").is_file():
            yield Official(_from_meta(file), str(file.relative_to(folder.top)))
    yield Official(folder.shipped_scheme().known_answers, f"pkm4's own {folder.scheme}")


def find(folder: Folder, full: bool = False) -> Official | None:
    """The nearest source. For `full`, a farther one that agrees with it and has all hundred."""
    known = (one for one in _candidates(folder) if one.digests.first or one.digests.all)
    nearest = next(known, None)
    if nearest and full and not nearest.digests.all and nearest.source != OWN_FILE:
        same = (one for one in known if one.digests.first == nearest.digests.first)
        return next((one for one in same if one.digests.all), nearest)
    return nearest
