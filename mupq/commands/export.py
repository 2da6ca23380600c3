"""Copies folders into one self-contained source tree for your own firmware, with a CMakeLists.txt
and a Makefile that build a static library, a Zephyr module and a list of the sources. The tree is
written only after it has been built, and has given a known answer of each scheme on the
virtual board."""

import argparse
import os
from collections.abc import Iterator
from pathlib import Path

from mupq import workbench
from mupq.build import Builder, Config
from mupq.catalog import Folder
from mupq.errors import Failure, UsageError
from mupq.export import headers, plan, psa, trial
from mupq.export.tree import Tree
from mupq.system import console, paths

PLACEHOLDER = b"NO SECURITY"  # as the sources of `pkm4 new` say of themselves


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folders", nargs="+", metavar="FOLDER", help="scheme/implementation, or a path")
    add("--to", type=Path, required=True, metavar="DIR", help="a new or empty directory")
    add("--psa", action="store_true", help="add a transparent PSA Crypto driver")


def _code(source: Path) -> bytes:
    return b"".join(headers.COMMENT.sub(b"", paths.text_of(source.read_bytes()).encode()).split())


def _check(folder: Folder, builder: Builder) -> None:
    if isinstance(folder, workbench.Directory):
        raise UsageError(f"{folder.path} is not <primitive>/<scheme>/<implementation>")
    if not folder.is_portable and folder.processor != (processor := builder.target.processor):
        raise UsageError(
            f"{folder} is not for the {processor.title}, so it cannot be exported; "
            "copy it with `cp -rL`, or export the scheme's ref folder"
        )
    (placeholder,) = (paths.PACKAGE / "templates" / folder.primitive).glob("*.c")
    if _code(placeholder) in map(_code, filter(Path.is_file, folder.path.glob("*.c"))):
        raise Failure(f"{folder} is still the placeholder of `pkm4 new`, which has no security")


def _warnings(folder: Folder) -> Iterator[str]:
    for about in (folder.about(), folder.shipped_scheme()):
        if not about.deployable:
            yield f"do not deploy {folder.scheme}; its security: {about.security}"
            break
    for source in folder.path.glob("*.c"):
        if source.is_file() and PLACEHOLDER in source.read_bytes():
            yield f"do not deploy {folder.scheme}; {source.name} says that it has no security"


def run(options: argparse.Namespace) -> int:
    folders = list(dict.fromkeys(map(workbench.find, options.folders)))
    builder = Builder(Config(opencm3=""), console.note)
    for folder in folders:
        _check(folder, builder)
    if os.path.lexists(options.to) and (not options.to.is_dir() or any(options.to.iterdir())):
        raise UsageError(f"{options.to} exists already; name a new or empty directory")
    planned = plan.make(builder, folders)
    left_out = psa.left_out(planned) if options.psa else []
    if len(left_out) == len(folders):
        raise UsageError(f"the PSA driver serves none of these schemes; it is for {psa.SERVED}")
    tree = Tree(builder, planned, options.psa)
    trial.run(builder, tree)
    paths.write_tree(options.to, tree.files)
    for warning in (text for folder in folders for text in _warnings(folder)):
        console.note(f"warning: {warning}")
    for folder in left_out:
        console.note(f"warning: the PSA driver does not serve {folder.scheme}")
    console.say("The tree builds, and gives a known answer of each scheme on the virtual board")
    console.say(f"Wrote {len(tree.files)} files to {options.to}; see its README.md")
    return 0
