"""Copies folders into one self-contained source tree for your own firmware, with a CMakeLists.txt
that builds a static library."""

import argparse
import os
from collections.abc import Iterator
from pathlib import Path

from mupq import console, workbench
from mupq.catalog import Folder
from mupq.errors import Failure, UsageError
from mupq.export import plan, tree


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folders", nargs="+", metavar="FOLDER", help="scheme/implementation, or a path")
    add("--to", type=Path, required=True, metavar="DIR", help="a new or empty directory")


def _warnings(folder: Folder) -> Iterator[str]:
    for about in (folder.about(), folder.shipped_scheme()):
        if not about.deployable or "broken" in about.security:
            yield f"do not deploy {folder.scheme}; its security: {about.security or 'not stated'}"
            break
    if (folder.path / "config.mk").exists():
        yield f"the flags in the config.mk of {folder} are not exported; add them to CMakeLists.txt"


def run(options: argparse.Namespace) -> int:
    folders = list(dict.fromkeys(map(workbench.find, options.folders)))
    for folder in folders:
        if isinstance(folder, workbench.Directory):
            raise UsageError(f"{folder.path} is not <primitive>/<scheme>/<implementation>")
    if os.path.lexists(options.to) and (not options.to.is_dir() or any(options.to.iterdir())):
        raise UsageError(f"{options.to} exists already; name a new or empty directory")
    files = dict(tree.files(plan.make(folders)))
    try:
        for name, content in files.items():
            (options.to / name).parent.mkdir(parents=True, exist_ok=True)
            with (options.to / name).open("xb") as file:
                file.write(content)
    except OSError as error:
        raise Failure(f"cannot write {error.filename or options.to}: {error.strerror}") from None
    for warning in (text for folder in folders for text in _warnings(folder)):
        console.note(f"warning: {warning}")
    console.say(f"Wrote {len(files)} files to {options.to}; its README.md says how to build them")
    return 0
