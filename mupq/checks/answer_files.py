"""What --kat takes: tells the dialects apart, and checks a folder against any of them."""

from pathlib import Path

from mupq.catalog import Folder
from mupq.checks import acvp, coins, explicit, known_answers, rsp
from mupq.checks.verdict import Verdict
from mupq.rig import Rig

File = rsp.File | explicit.File


def read(path: Path) -> File:
    if path.suffix.lower() == ".json":
        return acvp.read(path)
    file = rsp.read(path)
    return coins.cases(file) if file.has_coins else file


def count(file: File) -> int:
    return len(file.records if isinstance(file, rsp.File) else file.cases)


def check(rig: Rig, folder: Folder, file: File, generator: str | None) -> Verdict:
    if isinstance(file, explicit.File):
        return explicit.check(rig, folder, file)
    return known_answers.against_file(rig, folder, file, generator)
