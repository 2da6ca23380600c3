"""Known answers: the official ones by their digests, or those of a file."""

import contextlib
import functools
import hashlib
import itertools
from collections.abc import Callable, Iterator

from mupq.catalog import Folder
from mupq.checks import rsp
from mupq.errors import Failure
from mupq.job import Job
from mupq.rig import Rig
from mupq.transcript import Round

OFFICIAL_RECORDS = 100
AT_ONCE = 100  # records in flash; with the longest messages they take 330 KiB


def first_difference(ours: bytes, theirs: bytes, other: str) -> str:
    for at, (a, b) in enumerate(zip(ours, theirs, strict=False)):
        if a != b:
            return f"first differs at byte {at}: {a:02x}, where {other} has {b:02x}"
    return f"has {len(ours)} bytes, where {other} has {len(theirs)}"


def compare_rounds(rounds: Iterator[Round], compare: Callable[[int, Round, str], None]) -> None:
    """Also what a round had made before it failed, since a wrong value comes before its effect.
    `compare` takes the round's number, the round, and words to put after its own complaint."""
    for number in itertools.count():
        try:
            done = next(rounds, None)
        except Failure as failure:
            with contextlib.suppress(ValueError, IndexError):  # no CRC vouches for these lines
                compare(number, Round(list(failure.unfinished)), f"\nand later: {failure}")
            raise
        if done is None:
            return
        compare(number, done, "")


def against_digests(
    rig: Rig,
    folder: Folder,
    full: bool,
    each: Callable[[Round], None] = lambda _: None,
    clock_mhz: int | None = None,
) -> str:
    due = folder.about().known_answers
    count = OFFICIAL_RECORDS if due.all and (full or not due.first) else int(bool(due.first))
    if not count:
        return "no known answers in scheme.toml"
    digest = hashlib.sha256()
    for number, done in enumerate(rig.rounds(folder, "kat", Job(count, clock_mhz=clock_mhz))):
        each(done)
        digest.update(b"\n" * bool(number) + rsp.record_text(number, done.fields).encode())
        key = "first" if number == 0 else "all" if number == OFFICIAL_RECORDS - 1 else ""
        if (listed := getattr(due, key, None)) and digest.hexdigest() != listed:
            raise Failure(
                f"the known answers differ from the official ones: `{key}` in scheme.toml is\n"
                f"{listed}, and this folder gives\n{digest.hexdigest()}\n"
                "testvectors.py, or --kat with the scheme's .rsp file, shows which byte differs"
            )
    return f"{count} known answers" if count > 1 else "the first known answer"


def _compare(file: rsp.File, batch: list[rsp.Record], number: int, done: Round, then: str) -> None:
    record, fields = batch[number], done.fields
    names = [name for name in rsp.FIELDS[file.primitive] if name in fields]
    resized = [n for n in names if n != "sm" and len(fields[n]) != len(record[n].value)]
    for name in resized or names:
        if fields[name] != (due := record[name].value):
            problem = first_difference(fields[name], due, "the file")
            if resized:
                problem = f"has {len(due)} bytes there and {len(fields[name])} in this scheme; "
                problem += "the file is for another scheme, or is cut"
            place = f"{file.path}, line {record[name].line} (count = {record['count'].text})"
            raise Failure(f"{place}: {name} {problem}{then}")


def against_file(rig: Rig, folder: Folder, file: rsp.File) -> str:
    if file.primitive != folder.primitive:
        place = f"{file.path}, line {file.records[0]['count'].line}"
        raise Failure(f"{place}: the file is for another scheme, of the kind {file.primitive}")
    for start in range(0, len(file.records), AT_ONCE):
        batch = file.records[start : start + AT_ONCE]
        cases = [b"".join(r[name].value for name in ("seed", "msg") if name in r) for r in batch]
        rounds = rig.rounds(folder, "kat", Job(len(cases), cases))
        compare_rounds(rounds, functools.partial(_compare, file, batch))
    return f"{len(file.records)} known answers of {file.path.name}"
