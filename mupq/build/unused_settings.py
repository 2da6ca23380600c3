"""Warnings about settings of a folder that have no effect, and would otherwise pass in silence."""

import difflib
import fnmatch
import re
from collections.abc import Collection, Iterator
from typing import Any

from mupq.build import checkout, make_name
from mupq.catalog import Folder, targets
from mupq.catalog.primitives import OPERATIONS
from mupq.catalog.published import Published
from mupq.catalog.settings import LONGEST_TOML, read_toml

KINDS = ("test", "speed", "hashing", "stack", "testvectors")


def _unknown(keys: Collection[str], known: Collection[str], place: str) -> Iterator[str]:
    for key in (key for key in keys if key not in known):
        nearest = difflib.get_close_matches(key, known, 1)
        advice = (
            f"did you mean {nearest[0]}?" if nearest else f"the known keys are {', '.join(known)}"
        )
        yield f"`{key}` in {place} is not known, and is ignored; {advice}"


def _in_published(folder: Folder) -> Iterator[str]:
    folder.about()  # which refuses what has the wrong shape
    file = folder.path.parent / "scheme.toml"
    for entry in read_toml(file, dict[str, Any]).get("published", []):
        yield from _unknown(entry, Published.__struct_fields__, f"[[published]] of {file}")
        board = entry.get("board", targets.USUAL_BOARD)
        yield from _unknown([board] if board else [], targets.boards(), f"the boards of {file}")
        cycles = entry.get("cycles", {})
        yield from _unknown(cycles, OPERATIONS[folder.primitive], f"the published cycles of {file}")


def _in_config(folder: Folder) -> Iterator[str]:
    """One file may serve several folders, so one pattern that matches is enough."""
    if not (file := folder.path / "config.mk").is_file():
        return
    with file.open(encoding="utf-8-sig", errors="replace") as lines:
        heads = re.findall(r"(?m)^([^\t#:=$\n][^#:=$\n]*):(?!=)", lines.read(LONGEST_TOML))
    patterns = [word for head in heads for word in head.split() if re.match("elf/|obj/lib", word)]
    name = make_name(folder)
    goals = [f"obj/lib{name}.a", *(f"elf/{name}_{kind}.elf" for kind in KINDS)]
    if patterns and not any(fnmatch.filter(goals, p.replace("%", "*")) for p in patterns):
        yield (
            f"the pattern {patterns[0]} in {file} does not match this folder, so its flags are "
            f"not used; did you mean elf/{name}_%.elf?"
        )


def warnings(folder: Folder, common: str = "pkm4") -> list[str]:
    every = *_in_published(folder), *_in_config(folder), checkout.warning(folder, common)
    return list(filter(None, every))
