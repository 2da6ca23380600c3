"""Builds an exported tree as its user would, and runs each scheme's known answer from it."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from mupq.build import Builder, failures
from mupq.build.image import Image
from mupq.catalog import Folder
from mupq.checks import generators, known_answers
from mupq.errors import Failure
from mupq.export import headers, units
from mupq.export.plan import PREFIX, Part, Plan
from mupq.export.tree import PUBLIC, Tree
from mupq.platforms import Virtual
from mupq.rig import Rig
from mupq.system import paths, process

TIMEOUT = 1200  # seconds for an operation, which leaves room for RSA's keys in portable C


class _Exported(Builder):
    """Links the harness with the tree's library in place of the folder."""

    def __init__(self, tested: Builder, libraries: Sequence[Path]) -> None:
        super().__init__(tested.config)
        self._libraries = libraries

    def image(self, folder: Folder, kind: str) -> Image:
        return self.image_from(folder, kind, self._libraries)


def _build(builder: Builder, top: Path) -> None:
    env = {"PATH": os.environ.get("PATH", os.defpath), "LC_ALL": "C"}
    command = ["make", "-s", f"-j{os.cpu_count()}", f"CROSS_PREFIX={builder.config.cross_prefix}"]
    if (done := process.run(command, top, env)).status != 0:
        raise Failure(f"it does not build:\n{failures.said(done.text)}")
    for header in sorted((top / PUBLIC).glob("*.h")):
        headers.read(header, [builder.config.compiler, *builder.toolchain[1], f"-I{top / PUBLIC}"])


def _check_symbols(plan: Plan, top: Path) -> None:
    found = [units.symbols(file.read_bytes()) for file in (top / "build").rglob("*.o")]
    defines, needs = (set[str]().union(*some) for some in zip(*found, strict=True))
    if stray := sorted((defines | needs) & plan.renamed.keys()):
        raise Failure(
            f"{stray[0]} cannot be given the prefix {PREFIX}, probably because an assembler macro "
            "puts its name together; spell the name out, or give it that prefix yourself"
        )
    if missing := sorted(needs - defines - set(plan.needs)):
        raise Failure(f"nothing in it defines {missing[0]}")


def _nist_names(builder: Builder, plan: Plan, unit: units.Unit, top: Path) -> Path:
    """The harness calls NIST's names, so a scheme that has none in the tree gets them here."""
    (file := top / "nist.o").write_bytes(unit.compiled)
    used = (name for name in unit.needs if name in plan.renamed)
    renames = (f"--redefine-sym={name}={plan.renamed[name]}" for name in used)
    process.run([f"{builder.config.cross_prefix}-objcopy", *renames, str(file)])
    return file


def _check_answer(builder: Builder, plan: Plan, part: Part, top: Path) -> None:
    """Without an official answer, the folder's own is the known one."""
    libraries = [top / "build" / "libpkm4.a"]
    if part.nist_names:
        libraries.insert(0, _nist_names(builder, plan, part.nist_names, top))
    tested, exported = (
        Rig(Virtual(), b, TIMEOUT) for b in (builder, _Exported(builder, libraries))
    )
    if known_answers.due_from(exported, part.folder):
        known_answers.against_digests(exported, part.folder, full=False)
        return
    due, got = (next(generators.records(rig, part.folder, "aes", 1)) for rig in (tested, exported))
    if different := [name for name, value in due.fields.items() if got.fields[name] != value]:
        raise Failure(f"its {different[0]} differs from that of the folder")


def run(builder: Builder, tree: Tree) -> None:
    with tempfile.TemporaryDirectory(prefix="pkm4-export-") as scratch:
        top, subject = Path(scratch), "the exported tree"
        paths.write_tree(top, tree.files)
        try:
            _build(builder, top)
            _check_symbols(tree.plan, top)
            for part in tree.plan.parts:
                subject = f"{part.folder}, in the exported tree"
                _check_answer(builder, tree.plan, part, top)
        except Failure as failure:
            raise Failure(f"{subject}: {failure}\nNothing was written.") from None
