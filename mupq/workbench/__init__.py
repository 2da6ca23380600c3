"""Opens a folder, or any directory of C and assembly, so that Python can call its functions."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mupq import catalog
from mupq.board import Library
from mupq.build import Builder, Config, checkout
from mupq.catalog import Folder
from mupq.catalog.primitives import OPERATIONS
from mupq.errors import UsageError
from mupq.platforms import Can, Platform, registry
from mupq.system import console


@dataclass(frozen=True)
class Directory(Folder):
    """Sources that do not lie where an implementation does. They are built as if they did."""

    @property
    def primitive(self) -> str:
        return next(iter(OPERATIONS))

    @property
    def prefix(self) -> str:
        return ""

    @property
    def top(self) -> Path:
        return self.path.parent

    def __str__(self) -> str:
        return self.implementation


def find(name: str | os.PathLike[str]) -> Folder:
    """By its path, or as scheme/implementation."""
    path = Path(os.path.abspath(name))  # noqa: PTH100 (a link's own name is the folder's name)
    if os.path.isdir(path):  # noqa: PTH112 (this one takes any name without raising)
        if any(file.suffix in checkout.SOURCES for file in path.iterdir()):
            return Folder(path) if path.parent.parent.name in OPERATIONS else Directory(path)
        if path.parent.name not in OPERATIONS:
            raise UsageError(f"{catalog.printable(str(name))} has no .c, .s or .S file")
    first, *others = catalog.select([os.fspath(name)])
    if others:
        listed = ", ".join(f"{f.scheme}/{f.implementation}" for f in (first, *others))
        raise UsageError(f"name one folder: {listed}")
    return first


def virtual_board(name: str | None, folder: Folder | None = None) -> Platform:
    """Without a name, the first for the folder's processor."""
    processor = folder.processor if folder and not isinstance(folder, Directory) else None
    name = name or registry.first_for(processor).name
    if not (platform := registry.platforms(Can.OBSERVE).get(name)):
        raise UsageError(f"this needs a virtual board, not {name}")
    return platform


def open_folder(
    path: str | os.PathLike[str],
    *,
    platform: str | None = None,
    clock_mhz: int | None = None,
    also: Collection[str] = (),
    **build: Any,
) -> Library:
    """`also` names functions of common/ or the C library that the folder does not call itself.
    `build` takes the fields of Config, such as opt="size", toolchain="clang" or cflags="-DN=3"."""
    folder = find(path)
    builder = Builder(Config(virtual_board(platform, folder).target.name, **build), console.note)
    return Library(builder.callable_image(folder, also), clock_mhz)
