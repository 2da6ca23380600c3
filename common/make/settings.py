"""settings.py PLATFORM [PRIMITIVE...] prints the platform's settings for make, as words KEY=VALUE.

With primitives, it also lists the folders that run on the platform. Make runs this without pkm4's
environment, so it uses only the standard library. The drivers take their rules from here too."""

import fnmatch
import re
import sys
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

PREFIXES = ("mupq/pqclean", "mupq", "")  # where pqm4 keeps its folders, the longest first
PORTABLE = ("ref", "clean", "opt", "opt-ct")  # the folders of portable C, in order of preference
LONGEST_TOML = 1 << 20

Tables = Mapping[str, Mapping[str, Any]]


def read_toml(file: Path) -> dict[str, Any]:
    if file.stat().st_size > LONGEST_TOML:
        raise ValueError(f"it is longer than {LONGEST_TOML} bytes")
    try:
        return tomllib.loads(file.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError("it is not in UTF-8, as TOML must be") from None


def processor_of(folder: str, processors: Tables) -> str | None:
    """For the name of a tuned folder. The longest pattern that matches decides."""
    matches = [
        (len(pattern), name)
        for name, keys in processors.items()
        for pattern in keys.get("folders", ())
        if fnmatch.fnmatchcase(folder, pattern) and folder not in keys.get("foreign", ())
    ]
    return max(matches, key=lambda match: match[0])[1] if matches else None


def _tables(common: Path, pattern: str) -> Tables:
    found = {}
    for file in sorted(common.glob(pattern)):
        try:
            found[file.parent.name] = read_toml(file)
        except (OSError, ValueError) as error:
            sys.exit(f"{file}: {error}")
    return found


def _settings(
    common: Path, platform: str, primitives: Sequence[str]
) -> Iterator[tuple[str, object]]:
    boards = _tables(common, "boards/*/board.toml")
    processors = _tables(common, "processors/*/processor.toml")
    ways = ((name, *way) for name, keys in boards.items() for way in keys.items())
    homes = {keys.get("platform"): (name, way) for name, way, keys in ways if type(keys) is dict}
    if platform not in homes:
        known = " ".join(filter(None, homes))
        sys.exit(f"PLATFORM={platform} is not a platform: use one of {known}")
    board, way = homes[platform]
    if (processor := boards[board].get("processor", "")) not in processors:
        sys.exit(f"common/boards/{board}/board.toml: common/processors has no {processor}")
    yield from {"board": board, "way": way, "portable": PORTABLE}.items()
    yield from ((f"way.{key}", value) for key, value in boards[board][way].items())
    yield from (("bank", bank) for bank in boards[board].get("banks", ()))
    yield from ((f"board.{key}", value) for key, value in boards[board].items())
    yield from ((f"processor.{key}", value) for key, value in processors[processor].items())
    tops = (Path(prefix, primitive) for prefix in reversed(PREFIXES) for primitive in primitives)
    for folder in (path for top in tops for path in sorted(top.glob("[!.]*/[!.]*/"))):
        is_its = folder.name in PORTABLE or processor_of(folder.name, processors) == processor
        if is_its and folder.is_dir() and " " not in str(folder):
            yield "folder", str(folder)


def words(common: Path, platform: str, primitives: Sequence[str] = ()) -> Iterator[str]:
    for key, value in _settings(common, platform, primitives):
        for item in value if isinstance(value, list | tuple) else [value]:
            for word in str(item).split(" ") if isinstance(item, str | int) else ():
                if re.fullmatch(r"[A-Za-z0-9_./+-]+", key + word):  # make takes it as plain text
                    yield f"{key}={word}"


if __name__ == "__main__":
    print(*words(Path("common"), sys.argv[1], sys.argv[2:]))
