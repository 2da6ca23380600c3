"""Known answers: the official ones by their digests, or those of a file."""

import contextlib
import functools
import hashlib
import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from mupq import store
from mupq.catalog import Folder, waivers
from mupq.checks import generators, official, rsp
from mupq.errors import Failure
from mupq.rig import Rig
from mupq.rig.transcript import Round

OFFICIAL_RECORDS = 100
AT_ONCE = generators.AT_ONCE
NONE_KNOWN = "no known answers in scheme.toml or META.yml"
THE_FIRST = "the first known answer"
WAIVER = "other_answers"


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


def due_from(rig: Rig, folder: Folder, full: bool = False) -> official.Official | None:
    return None if WAIVER in rig.waived_for(folder) else official.find(folder, full)


def _mismatch(source: str, key: str, listed: str, found: str) -> Failure:
    where = f"`{key}` in {source}" if source == official.OWN_FILE else f"the digest of {source}"
    text = (
        f"the known answers differ from the official ones: {where} is\n"
        f"{listed}, and this folder gives\n{found}\n"
        "testvectors.py, or --kat with the scheme's .rsp file, shows which byte differs"
    )
    return Failure(text + waivers.advice(text, "", False, ()) * (source != official.OWN_FILE))


def against_digests(
    rig: Rig,
    folder: Folder,
    full: bool,
    each: Callable[[Round], None] = lambda _: None,
    clock_mhz: int | None = None,
) -> str:
    if not (known := due_from(rig, folder, full)):
        return "" if WAIVER in rig.waived_for(folder) else NONE_KNOWN
    due, digest = known.digests, hashlib.sha256()
    count = OFFICIAL_RECORDS if due.all and (full or not due.first) else 1
    for number, done in enumerate(generators.records(rig, folder, due.generator, count, clock_mhz)):
        each(done)
        digest.update(b"\n" * bool(number) + rsp.record_text(number, done.fields).encode())
        key = "first" if number == 0 else "all" if number == OFFICIAL_RECORDS - 1 else ""
        if (listed := getattr(due, key, None)) and digest.hexdigest() != listed:
            raise _mismatch(known.source, key, listed, digest.hexdigest())
    said = f"{count} known answers" if count > 1 else THE_FIRST
    return said + f" of {known.source}" * (known.source != official.OWN_FILE)


def _usual_generator(folder: Folder) -> str:
    known = official.find(folder)
    return (known.digests if known else folder.about().known_answers).generator


def write(rig: Rig, folder: Folder, path: Path, generator: str | None = None) -> str:
    """NIST's hundred records. Gives the lines for scheme.toml."""
    generator = generator or _usual_generator(folder)
    rounds = generators.records(rig, folder, generator, OFFICIAL_RECORDS)
    texts = [rsp.record_text(number, done.fields) for number, done in enumerate(rounds)]
    whole = "\n".join(texts)
    store.write_whole(path, f"# {folder.scheme}\n\n{whole}\n".encode())
    first, every = (hashlib.sha256(text.encode()).hexdigest() for text in (texts[0], whole))
    lines = [f"wrote {path}", "[known_answers]", f'first = "{first}"', f'all = "{every}"']
    return "\n".join(lines + [f'generator = "{generator}"'] * (generator != "aes"))


def _compare(file: rsp.File, number: int, done: Round, then: str) -> None:
    record, fields = file.records[number], done.fields
    names = [name for name in rsp.FIELDS[file.primitive] if name in fields]
    resized = [n for n in names if n != "sm" and len(fields[n]) != len(record[n].value)]
    for name in resized or names:
        if fields[name] != (due := record[name].value):
            problem = first_difference(fields[name], due, "the file")
            if resized:
                problem = f"has {len(due)} bytes there and {len(fields[name])} in this scheme; "
                problem += "the file is for another scheme, or is cut short"
            place = f"{file.path}, line {record[name].line} (count = {record['count'].text})"
            raise Failure(f"{place}: {name} {problem}{then}")


def _run_file(rig: Rig, folder: Folder, file: rsp.File, generator: str) -> None:
    cases = [b"".join(r[n].value for n in ("seed", "msg") if n in r) for r in file.records]
    rounds = generators.records(rig, folder, generator, cases)
    compare_rounds(rounds, functools.partial(_compare, file))


def against_file(rig: Rig, folder: Folder, file: rsp.File, generator: str | None = None) -> str:
    if file.primitive != folder.primitive:
        place = f"{file.path}, line {file.records[0]['count'].line}"
        raise Failure(f"{place}: the file is for another scheme, a {file.primitive}")
    generator = generator or _usual_generator(folder)
    try:
        _run_file(rig, folder, file, generator)
    except Failure as failure:
        if " first differs " not in str(failure):
            raise
        other = "aes" if generator == "shake256" else "shake256"
        try:
            _run_file(rig, folder, replace(file, records=file.records[:1]), other)
        except Failure:
            raise failure from None
        cure = f"the file was made with another generator; name it with --generator {other}"
        raise Failure(f"{failure}\n{cure}") from None
    return f"{len(file.records)} known answers of {file.path.name}"
