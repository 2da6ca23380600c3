"""Creates a folder for a new implementation. It starts as a copy of the scheme's portable
implementation or, if there is none, as a placeholder that passes the tests but is not secure."""

import argparse
import shlex
from pathlib import Path

from mupq.build import failures
from mupq.catalog import Folder, is_foreign
from mupq.catalog.primitives import OPERATIONS
from mupq.errors import UsageError
from mupq.system import console, paths


def add_arguments(parser: argparse.ArgumentParser) -> None:
    path = "the folder to create, such as crypto_kem/myscheme/ref"
    parser.add_argument("folder", type=Path, metavar="PRIMITIVE/SCHEME/IMPLEMENTATION", help=path)


def run(options: argparse.Namespace) -> int:
    path: Path = options.folder
    if len(path.parts) < 3 or path.parts[-3] not in OPERATIONS:
        raise UsageError(
            f"{path} is not PRIMITIVE/SCHEME/IMPLEMENTATION, "
            f"where PRIMITIVE is one of {', '.join(OPERATIONS)}"
        )
    for name in path.parts[-2:]:
        if name != paths.safe_name(name):
            raise UsageError(
                f"{name!r} is not a valid name; use up to 64 letters, digits and _.+- characters, "
                "starting with a letter or digit"
            )
    if is_foreign(path.name):
        raise UsageError(
            f"a folder called {path.name} is assumed to be for another processor, which pkm4 "
            "does not support; choose another name, such as m4"
        )
    if path.exists() or path.is_symlink():
        raise UsageError(f"{path} exists already, and was left as it is")
    folder = Folder(path.absolute())
    reference = folder.reference()
    source = reference.path if reference else paths.PACKAGE / "templates" / folder.primitive
    failures.check_links(source)
    paths.write_tree(path, {Path(f.name): f.read_bytes() for f in source.iterdir() if f.is_file()})
    console.say(f"Made {path} from {reference or 'a placeholder that has no security'}. Next:")
    command = "pkm4 test" if paths.INSTALLED else "python3 test.py"
    console.say(f"    {command} {shlex.quote(str(path))}")
    return 0
