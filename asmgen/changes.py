"""What must change for the generated files and the links to be up to date.

Only three things are ever replaced or removed: the files that a job writes, files under generated/
or common/symmetric/ that carry the generator's notice, and links in declared folders.
All else may be a user's.
"""

import os
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from asmgen.folders import Links
from asmgen.text import NOTICE


@dataclass(frozen=True)
class Change:
    path: Path  # from the top of the project
    problem: str
    repair: Callable[[], object] | None = None  # None if it takes a person to decide


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def _link(path: Path, target: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(target)


def of_files(root: Path, files: dict[str, str]) -> Iterator[Change]:
    for name, text in files.items():
        path = root / name
        if not path.exists() or path.read_bytes() != text.encode():
            yield Change(Path(name), "is stale", partial(_write, path, text))


def of_leftovers(root: Path, written: Collection[str]) -> Iterator[Change]:
    """`written` are the files of all jobs."""
    notice = NOTICE.partition("{}")[2].encode()
    for path in sorted([*root.glob("families/*/generated/**/*"), *root.glob("common/symmetric/*")]):
        name = path.relative_to(root)
        if name.as_posix() in written:
            continue
        if path.is_file() and any(notice in line for line in path.read_bytes().split(b"\n")[:2]):
            yield Change(name, "is no longer generated", path.unlink)


def of_links(root: Path, links: Links) -> Iterator[Change]:
    for folder in sorted({link.parent for link in links}):
        if (root / folder).resolve() != root.resolve() / folder or (root / folder).is_file():
            yield Change(folder, "is declared in a folders.toml, but is not a real folder")
            continue
        for link, file in links.items():
            if link.parent == folder and (change := _of_declared(root, link, file)):
                yield change
        for path in sorted((root / folder).glob("*")):
            link = folder / path.name
            if path.is_symlink() and link not in links and (change := _of_undeclared(root, link)):
                yield change


def _of_declared(root: Path, link: Path, file: Path) -> Change | None:
    path, target = root / link, Path(os.path.relpath(file, link.parent))
    if not (root / file).is_file():
        return Change(link, f"is declared as a link to {file}, which does not exist")
    if (root / file).resolve() != root.resolve() / file:
        return Change(link, f"is declared as a link to {file}, which is itself a link")
    if path.is_symlink():
        if path.readlink() == target:
            return None
        return Change(link, f"does not link to {file}", partial(_link, path, target))
    if path.exists():
        return Change(link, f"is in the way of a link to {file}: move it, or change folders.toml")
    return Change(link, "is missing", partial(_link, path, target))


def _of_undeclared(root: Path, link: Path) -> Change | None:
    path = root / link
    target = Path(os.path.normpath(link.parent / path.readlink()))
    if target.is_relative_to("families"):
        return Change(link, "is not declared in a folders.toml", path.unlink)
    if target.as_posix().startswith("crypto_") and target.parent != link.parent:
        return Change(link, "links into another folder: move the file to families/")
    return None
