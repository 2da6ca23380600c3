"""Digests of what a figure depends on. Each leaves out what belongs to other boards."""

import fnmatch
import functools
from pathlib import Path

from mupq.catalog import Folder
from mupq.catalog.targets import Target
from mupq.system import paths


def source_digest(folder: Folder) -> str:
    return paths.tree_digest(folder.path)


def _is_shared_with(target: Target, path: Path) -> bool:
    if path.suffix == ".S" and "symmetric" in path.parts:
        return any(fnmatch.fnmatch(path.name, own) for own in target.processor.symmetric)
    return path.parts[0] not in ("boards", "processors") and path != Path("make/jobs.mk")


@functools.cache
def common_digest(target: Target) -> str:
    """Of the make files and the common code, with this board's and its processor's folders."""
    common = paths.SOURCES / "common"
    shared = (f for f in common.rglob("*") if _is_shared_with(target, f.relative_to(common)))
    own = (f for top in (target.folder, target.processor.folder) for f in top.rglob("*"))
    return paths.files_digest(paths.SOURCES, [paths.SOURCES / "Makefile", *shared, *own])
