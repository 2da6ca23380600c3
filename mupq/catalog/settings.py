"""Reads TOML files, by the rules that make follows too."""

import functools
import runpy
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from mupq.errors import Failure
from mupq.system import paths

_RULES = runpy.run_path(str(paths.SOURCES / "common/make/settings.py"))
PREFIXES: tuple[str, ...] = _RULES["PREFIXES"]
REFERENCES: tuple[str, ...] = _RULES["PORTABLE"]
LONGEST_TOML: int = _RULES["LONGEST_TOML"]
processor_of: Callable[[str, Mapping[str, Any]], str | None] = _RULES["processor_of"]

Shape = TypeVar("Shape")


def read_toml(path: Path, shape: type[Shape], **more: str) -> Shape:
    """A missing file reads like an empty one. `more` are keys that it does not state itself."""
    try:
        return msgspec.convert((_RULES["read_toml"](path) if path.exists() else {}) | more, shape)
    except (OSError, ValueError, RecursionError) as error:
        raise Failure(f"{path}: {error}") from None


@functools.cache
def for_make(platform: str) -> str:
    return " ".join(_RULES["words"](paths.SOURCES / "common", platform))
